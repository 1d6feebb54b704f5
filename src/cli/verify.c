#include "base/wording.h"
#include "cli/commands.h"
#include "pack/unpack.h"

#include <inttypes.h>
#include <stdio.h>

static int run(efc_args *args)
{
    efc_archive archive;
    if (efc_archive_open(&archive, args->operands.items[0], &args->diags) &&
        efc_archive_check(&archive, smap_verify(archive.map))) {
        smap_info info = archive.info;
        char hash[EFC_HASH_TEXT_SIZE];
        efc_hash_format((efc_hash){info.hash.low, info.hash.high}, hash);
        printf("ok: %" PRIu64 " bytes, %u effect%s, %u material%s, hash %s\n", info.size, info.effect_count,
               efc_plural(info.effect_count), info.material_count, efc_plural(info.material_count), hash);
    }
    return efc_archive_close(&archive) ? EFC_EXIT_OK : EFC_EXIT_FAILED;
}

const efc_command efc_verify_command = {
    .name = "verify",
    .usage = "MAP",
    .summary = "Check every byte of an archive, and decode all that it holds.",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
