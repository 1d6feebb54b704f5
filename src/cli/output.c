#include "cli/output.h"

#include "base/file.h"

#include <stdio.h>

bool efc_output_write(efc_args *args, efc_str content)
{
    const char *path = efc_args_value(args, "-o");
    if (!path) {
        fwrite(content.data, 1, content.size, stdout);
        return true;
    }
    efc_file_info target = efc_file_stat(path), archive = efc_file_stat(args->operands.items[0]);
    if (target.kind == EFC_FILE_REGULAR && target.device == archive.device && target.inode == archive.inode)
        return efc_fail(&args->diags, path, "the output would replace the archive itself");
    int error = efc_file_update(path, content);
    return !error || efc_fail(&args->diags, path, "cannot write: %s", strerror(error));
}

int efc_output_finish(efc_args *args, efc_archive *archive, efc_buf *content)
{
    bool done = efc_archive_close(archive) && efc_output_write(args, efc_buf_str(content));
    efc_buf_free(content);
    return done ? EFC_EXIT_OK : EFC_EXIT_FAILED;
}
