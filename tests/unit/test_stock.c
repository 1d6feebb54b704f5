/* Draws the stock effects and <common.inc> on every back end, and compares pixels with arithmetic. */
#include "stock_stage.h"

#include <stdlib.h>

static const struct device {
    const char *name;
    smd_backend backend;
    smap_target target;
} devices[] = {
    {"vulkan", SMD_BACKEND_VULKAN, SMAP_TARGET_SPIRV},
    {"gl", SMD_BACKEND_GL, SMAP_TARGET_GLSL},
    {"gles", SMD_BACKEND_GLES, SMAP_TARGET_ESSL},
    {"gles with essl100", SMD_BACKEND_GLES, SMAP_TARGET_ESSL100},
};

static const stage_suite *const suites[] = {&lit_suite, &effects_suite, &dialect_suite, &geometry_suite};

static int run_on(const struct device *device, const char *profile, const char *archive,
                  bool conventions_only)
{
    print_message("%s, %s\n", profile, device->name);
    static stage s;
    int failures = !stage_open(&s, archive, device->backend, 1U << device->target);
    for (size_t i = 0, count = failures ? 0 : LENGTH(suites); i < count; i++)
        failures += _cmocka_run_group_tests(device->name, suites[i]->tests,
                                            conventions_only ? suites[i]->convention_count : suites[i]->count,
                                            NULL, NULL);
    return failures + !scene_close(&s.scene);
}

static int run_profile(const char *profile, bool conventions_only)
{
    const char *archive = scene_file(profile);
    bool built =
        scene_build(archive, "--project", "tests/stock/effectc.json", "--profile", profile, "-Werror", NULL);
    int failures = !built;
    for (size_t i = 0; built && i < LENGTH(devices); i++)
        failures += run_on(&devices[i], profile, archive, conventions_only);
    return failures;
}

int main(void)
{
    /* Mesa's software drivers would spend most of the time optimising shaders that run once. */
    setenv("GALLIVM_PERF", "nopt", 0);
    /* The second has the mini-game framework's conventions: native clip space and column matrices. */
    int failures = run_profile("portable", false);
    failures += run_profile("framework", true);
    scene_remove_files();
    return failures != 0;
}
