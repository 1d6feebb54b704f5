#include "cli/commands.h"
#include "inspect/find.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct request {
    const char *effect, *pass;
    efc_strings keywords;
    uint32_t stage, target;
    bool nearest;
} request;

static bool parse_request(efc_args *args, request *r)
{
    const char *stages[SMAP_STAGE_COUNT], *targets[SMAP_TARGET_COUNT];
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        stages[stage] = smap_stage_name(stage);
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        targets[target] = smap_target_name(target);
    static const char *const required[] = {"--effect", "--stage", "--target"};
    for (size_t i = 0; i < EFC_COUNT(required); i++) {
        if (!efc_args_has(args, required[i])) {
            efc_usage_error(args, "%s is required", required[i]);
            return false;
        }
    }
    *r = (request){
        .effect = efc_args_value(args, "--effect"),
        .pass = efc_args_has(args, "--pass") ? efc_args_value(args, "--pass") : "0",
        .keywords = efc_args_list(args, "--keywords"),
        .nearest = efc_args_has(args, "--nearest"),
    };
    return efc_args_choice(args, "--stage", stages, SMAP_STAGE_COUNT, &r->stage) &&
           efc_args_choice(args, "--target", targets, SMAP_TARGET_COUNT, &r->target);
}

/* By its number, or the first of a light mode. */
static const smap_pass *find_pass(const smap_effect *effect, const char *name)
{
    if (!name[strspn(name, "0123456789")]) {
        unsigned long long number = strtoull(name, NULL, 10);
        return number < effect->pass_count ? &effect->passes[number] : NULL;
    }
    for (uint32_t p = 0; p < effect->pass_count; p++)
        if (strcasecmp(effect->passes[p].light_mode, name) == 0)
            return &effect->passes[p];
    return NULL;
}

static bool find_variant(efc_args *args, efc_archive *archive, const char *place, const smap_pass *pass,
                         const request *r, smap_variant *variant)
{
    smap_key key = 0;
    smap_result result = smap_key_resolve(pass, r->keywords.items, r->keywords.count, &key);
    if (result != SMAP_OK)
        return efc_fail(&args->diags, archive->path, "%s has no variant [%s]: %s", place,
                        efc_args_value(args, "--keywords"),
                        result == SMAP_ERROR_VARIANT_NOT_BUILT ? "that value was not built"
                                                               : smap_result_string(result));
    if (smap_variant_find(pass, key, variant) == SMAP_OK)
        return true;
    const char *wanted = efc_key_text(&args->arena, pass, key);
    if (smap_variant_nearest(pass, key, &key) != SMAP_OK)
        return efc_fail(&args->diags, archive->path, "variant [%s] of %s was not built, nor was any other",
                        wanted, place);
    efc_report(&args->diags, r->nearest ? EFC_NOTE : EFC_ERROR, (efc_location){.file = archive->path},
               "variant [%s] of %s was not built; the nearest is [%s]", wanted, place,
               efc_key_text(&args->arena, pass, key));
    return r->nearest && smap_variant_find(pass, key, variant) == SMAP_OK;
}

static bool dump(efc_args *args, efc_archive *archive, const smap_effect *effect, const request *r)
{
    const smap_pass *pass = find_pass(effect, r->pass);
    if (!pass)
        return efc_fail(&args->diags, archive->path,
                        "effect '%s' has no pass '%s'; it has %u, numbered from 0", effect->name, r->pass,
                        effect->pass_count);
    const char *place =
        efc_arena_printf(&args->arena, "effect '%s' pass %td", effect->name, pass - effect->passes);
    if (!(pass->stage_mask >> r->stage & 1))
        return efc_fail(&args->diags, archive->path, "%s has no %s stage", place, smap_stage_name(r->stage));
    if (!(pass->target_mask >> r->target & 1))
        return efc_fail(&args->diags, archive->path, "%s was not built for %s", place,
                        smap_target_name(r->target));
    efc_archive_check_keywords(archive, effect, r->keywords);
    smap_variant variant = {0};
    if (!find_variant(args, archive, place, pass, r, &variant))
        return false;
    efc_buf code = {0};
    if (efc_archive_code(archive, variant.shaders[r->stage], r->target, &code))
        fwrite(code.data, 1, code.size, stdout);
    efc_buf_free(&code);
    return true;
}

static int run(efc_args *args)
{
    request r;
    if (!parse_request(args, &r))
        return EFC_EXIT_USAGE;
    efc_archive archive;
    efc_archive_open(&archive, args->operands.items[0], &args->diags);
    const smap_effect *effect = efc_archive_find_effect(&archive, r.effect);
    bool done = effect && dump(args, &archive, effect, &r);
    smap_free(archive.map, effect);
    return efc_archive_close(&archive) && done ? EFC_EXIT_OK : EFC_EXIT_FAILED;
}

static const efc_option options[] = {
    {"--effect", "NAME", "the effect, by its name or an alias"},
    {"--pass", "N", "the pass, by its number or light mode (default 0)"},
    {"--keywords", "A,B", "the variant's keywords (default: none)"},
    {"--stage", "vs|ps|cs", "the stage"},
    {"--target", "T", "spirv, glsl, essl, msl, glsl430, essl310 or essl100"},
    {"--nearest", NULL, "if the variant was not built, take the nearest that was"},
    {0},
};

const efc_command efc_dump_command = {
    .name = "dump",
    .usage = "MAP --effect NAME [--pass N] [--keywords A,B] --stage vs|ps|cs --target T",
    .summary = "Write one shader's code to standard output.",
    .details = "SPIR-V is written as a binary; pipe it to spirv-dis to read it.",
    .options = {options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
