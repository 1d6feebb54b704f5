/* Runs the draw library's image tests on every back end, and in both clip spaces. */
#include "draw_scene.h"

#include <stdlib.h>

static const struct device {
    smd_backend backend;
    uint32_t target_mask;
} devices[] = {{SMD_BACKEND_VULKAN, 0},
               {SMD_BACKEND_GL, 0},
               {SMD_BACKEND_GLES, 0},
               {SMD_BACKEND_GLES, 1u << SMAP_TARGET_ESSL100}};

static int run_on(struct device device, const char *archive, const scene_suite *const *suites, size_t count)
{
    static scene s;
    s = (scene){.desc = {.backend = device.backend,
                         .headless = true,
                         .debug = true,
                         .target_mask = device.target_mask},
                .archive = archive};
    int failures = !scene_open(&s);
    if (!failures)
        print_message("%s%s on %s\n", smd_backend_name(device.backend),
                      device.target_mask ? " with essl100" : "", smd_device_name(s.context));
    for (size_t i = 0; s.context && i < count; i++)
        failures += _cmocka_run_group_tests("draw", suites[i]->tests,
                                            device.target_mask ? suites[i]->essl100_count : suites[i]->count,
                                            NULL, NULL);
    return failures + !scene_close(&s);
}

int main(void)
{
    static const scene_suite *const suites[] = {&states_suite,    &geometry_input_suite, &order_suite,
                                                &materials_suite, &resources_suite,      &runtime_suite};
    static const struct {
        const char *clip_space;
        size_t suite_count;
    } builds[] = {{"portable", LENGTH(suites)}, {"native", 2}};
    int failures = 0;
    for (size_t b = 0; b < LENGTH(builds); b++) {
        const char *archive = scene_file(builds[b].clip_space);
        bool built = scene_build(archive, "tests/draw", "--target", "spirv,glsl,essl,glsl430,essl310,essl100",
                                 "--clip-space", builds[b].clip_space, NULL);
        print_message("%s clip space\n", builds[b].clip_space);
        for (size_t d = 0; d < LENGTH(devices); d++)
            failures += built ? run_on(devices[d], archive, suites, builds[b].suite_count) : 1;
    }
    scene_remove_files();
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
