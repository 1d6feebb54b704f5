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
