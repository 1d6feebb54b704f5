#include "cli/request.h"

#include "base/file.h"
#include "cache/settings.h"
#include "effect/macros.h"

const efc_option efc_request_options[] = {
    {"--project", "FILE", "the project file (default: ./" EFC_PROJECT_FILE ", if there is one)"},
    {"--profile", "NAME", "apply one of the project's profiles"},
    {"--target", "LIST", "default spirv,glsl,essl,msl; also glsl430, essl310, essl100"},
    {"-I", "DIR", "search this folder for #include files"},
    {"-D", "NAME[=VALUE]", "define a macro in every shader"},
    {"--variants", "FILE", "keep only the variants in this list or usage log; may be repeated"},
    {"--clip-space", "portable|native", "native turns the fix-ups off (default portable)"},
    {"--cache-dir", "DIR", "the cache (default: $EFFECTC_CACHE_DIR, else the XDG cache folder)"},
    {"--cache-size", "SIZE", "the cache's limit, such as 500M or 4G"},
    {"--no-cache", NULL, "neither read nor write any cache"},
    {"--remote-cache", "URL", "a team's cache, over HTTP(S)"},
    {"--remote-read-only", NULL, "never upload to the team's cache"},
    {0},
};

static bool read_defines(efc_args *args, efc_defines *defines)
{
    efc_strings texts = efc_args_values(args, "-D");
    for (size_t i = 0; i < texts.count; i++) {
        efc_define define;
        if (!efc_define_parse(&args->arena, texts.items[i], &define)) {
            efc_usage_error(args, "-D takes NAME or NAME=VALUE on one line, not '%s'", texts.items[i]);
            return false;
        }
        EFC_ARENA_PUSH(&args->arena, *defines, define);
    }
    return true;
}

static bool read_cache_size(const efc_args *args, uint64_t *bytes)
{
    const char *text = efc_args_value(args, "--cache-size");
    if (!text || (efc_size_parse(text, bytes) && *bytes))
        return true;
    efc_usage_error(args, "--cache-size takes a size above zero, such as 500M or 4G; not '%s'", text);
    return false;
}

bool efc_request_from_args(efc_args *args, efc_request *request)
{
    static const char *const clip_spaces[] = {
        [SMAP_CLIP_PORTABLE] = "portable", [SMAP_CLIP_NATIVE] = "native"};
    uint32_t clip_space = SMAP_CLIP_PORTABLE;
    *request = (efc_request){
        .paths = args->operands,
        .project_file = efc_args_value(args, "--project"),
        .profile = efc_args_value(args, "--profile"),
        .output = efc_args_value(args, "-o"),
        .include_folders = efc_args_values(args, "-I"),
        .variant_lists = efc_args_values(args, "--variants"),
        .has_clip_space = efc_args_has(args, "--clip-space"),
        .cache = {.disabled = efc_args_has(args, "--no-cache"),
                  .folder = efc_args_value(args, "--cache-dir"),
                  .remote_url = efc_args_value(args, "--remote-cache"),
                  .remote_read_only = efc_args_has(args, "--remote-read-only")},
    };
    if (!efc_args_targets(args, &request->target_mask) || !read_defines(args, &request->defines) ||
        !read_cache_size(args, &request->cache.size_limit) ||
        !efc_args_choice(args, "--clip-space", clip_spaces, EFC_COUNT(clip_spaces), &clip_space))
        return false;
    request->clip_space = (smap_clip_space)clip_space;
    if (request->paths.count || request->project_file ||
        efc_file_stat(EFC_PROJECT_FILE).kind != EFC_FILE_MISSING)
        return true;
    efc_usage_error(
        args, "name an effect, a material or a folder, or run this where there is an " EFC_PROJECT_FILE);
    return false;
}
