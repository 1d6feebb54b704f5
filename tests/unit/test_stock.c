/* Draws the stock effects and <common.inc> on every back end, and compares pixels with arithmetic. */
#include "stock_stage.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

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

static bool build(char *profile, char *archive)
{
    char *program = getenv("EFFECTC");
    if (!program)
        program = "build/effectc";
    char *arguments[] = {program,     "build", "--project", "tests/stock/effectc.json",
                         "--profile", profile, "-Werror",   "--no-cache",
                         "-o",        archive, NULL};
    pid_t child = 0;
    int status = 0;
    return posix_spawn(&child, program, NULL, NULL, arguments, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

static int run_on(const struct device *device, const char *profile, const char *archive,
                  bool conventions_only)
{
    print_message("%s, %s\n", profile, device->name);
    stage s;
    int failures = !stage_open(&s, archive, device->backend, 1U << device->target);
    for (size_t i = 0, count = failures ? 0 : COUNT_OF(suites); i < count; i++)
        failures += _cmocka_run_group_tests(device->name, suites[i]->tests,
                                            conventions_only ? suites[i]->convention_count : suites[i]->count,
                                            NULL, NULL);
    stage_close(&s);
    return failures;
}

static int run_profile(char *profile, bool conventions_only)
{
    char archive[] = P_tmpdir "/stock-XXXXXX";
    int file = mkstemp(archive);
    if (file < 0)
        return 1;
    close(file);
    bool built = build(profile, archive);
    int failures = !built;
    for (size_t i = 0; built && i < COUNT_OF(devices); i++)
        failures += run_on(&devices[i], profile, archive, conventions_only);
    unlink(archive);
    return failures;
}

int main(void)
{
    /* Mesa's software drivers would spend most of the time optimising shaders that run once. */
    setenv("GALLIVM_PERF", "nopt", 0);
    /* The second has the mini-game framework's conventions: native clip space and column matrices. */
    int failures = run_profile("portable", false);
    failures += run_profile("framework", true);
    return failures != 0;
}
