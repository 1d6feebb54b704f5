#include "shadermap/shadermap.h"

const char *smap_stage_name(smap_stage stage)
{
    static const char names[][3] = {"vs", "ps", "cs"};
    return (unsigned)stage < SMAP_STAGE_COUNT ? names[stage] : "?";
}

const char *smap_target_name(smap_target target)
{
    static const char names[][8] = {"spirv", "glsl", "essl", "msl", "glsl430", "essl310", "essl100"};
    return (unsigned)target < SMAP_TARGET_COUNT ? names[target] : "?";
}

const char *smap_result_string(smap_result result)
{
    static const char *const texts[] = {
        [SMAP_OK] = "success",
        [SMAP_ERROR_IO] = "the file cannot be read",
        [SMAP_ERROR_OUT_OF_MEMORY] = "out of memory",
        [SMAP_ERROR_NOT_AN_ARCHIVE] = "not a ShaderMap archive",
        [SMAP_ERROR_TOO_OLD] = "the archive's format is older than any that this version reads",
        [SMAP_ERROR_TOO_NEW] = "the archive's format is newer than this version reads",
        [SMAP_ERROR_TRUNCATED] = "the archive is truncated",
        [SMAP_ERROR_CORRUPT] = "the archive is corrupt",
        [SMAP_ERROR_NOT_FOUND] = "not found in the archive",
        [SMAP_ERROR_VARIANT_NOT_BUILT] = "the variant was not built",
        [SMAP_ERROR_TARGET_NOT_BUILT] = "the target was not built",
        [SMAP_ERROR_CONFLICTING_KEYWORDS] = "two keywords belong to one axis",
        [SMAP_ERROR_BUFFER_TOO_SMALL] = "the buffer is too small",
    };
    return (unsigned)result < sizeof texts / sizeof *texts ? texts[result] : "unknown result";
}
