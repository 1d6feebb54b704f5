/* The scene of the draw library's tests, which use the effects in tests/draw.
 *
 * An orthographic camera at z = 5 sees the square from -1 to 1, so the quad fills the target. The
 * driver's validation is on, and a test fails if anything is logged that it does not expect. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shadermap/draw.h"

enum { SCENE_SIZE = 8 };

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define VALUES(...) ((const float[]){__VA_ARGS__})
#define SET_VALUES(params, name, ...)                                                                        \
    assert_true(smd_set_floats(params, name, VALUES(__VA_ARGS__), LENGTH(VALUES(__VA_ARGS__))))
#define AT(x, y, z)                                                                                          \
    {                                                                                                        \
        1, 0, 0, (x), 0, 1, 0, (y), 0, 0, 1, (z), 0, 0, 0, 1                                                 \
    }
/* Channels are from 0 to 1, and may be off by 1.5 of 255. */
#define EXPECT_PIXEL(s, x, y, ...) scene_expect_pixel(s, x, y, VALUES(__VA_ARGS__), __FILE__, __LINE__)
#define EXPECT_COLOR(s, ...) EXPECT_PIXEL(s, SCENE_SIZE / 2, SCENE_SIZE / 2, __VA_ARGS__)
#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, scene_set_up, scene_tear_down)

typedef struct scene {
    smd_context_desc desc;
    const char *archive;
    smd_context *context;
    smd_mesh *quad, *triangle; /* the latter has no attributes */
    smd_target *target;

    /* New for each test. */
    smd_library *library;
    smd_camera camera;
    smd_view view;
    smd_frame frame;
    smd_counters counters;
    uint8_t pixels[SCENE_SIZE][SCENE_SIZE][4];

    char log[8192];
    unsigned log_count;
    size_t allocations, live_allocations, allocation_limit; /* a limit of 0 is none */
} scene;

typedef struct scene_suite {
    const struct CMUnitTest *tests;
    size_t count;
    size_t essl100_count; /* the first tests, which ESSL 100 can run too */
} scene_suite;

extern const scene_suite states_suite, order_suite, materials_suite, geometry_input_suite, resources_suite,
    runtime_suite;

/* A new file or folder name in a temporary folder that scene_remove_files deletes. Static storage. */
const char *scene_file(const char *name);
void scene_remove_files(void);
/* Runs `effectc build` with these arguments, which end with NULL. */
bool scene_build(const char *archive, ...);

/* Adds the log and the allocator to s->desc. The scene becomes the one that tests get. */
bool scene_open(scene *s);
/* False if anything was logged or is still allocated. */
bool scene_close(scene *s);
int scene_set_up(void **state);
int scene_tear_down(void **state);

smd_material *scene_material(scene *s, const char *effect);
/* A material of the effect "paint". */
smd_material *scene_paint(scene *s, float red, float green, float blue, float alpha);
void scene_state(smd_material *material, smap_state state, float value);
smd_texture *scene_texture(scene *s, smd_texture_desc desc);
/* The mesh defaults to the quad. */
void scene_submit(scene *s, smd_object object);
/* Draws the frame and reads the scene's target. */
void scene_draw(scene *s);
void scene_draw_one(scene *s, smd_material *material, smd_mesh *mesh);
void scene_read(scene *s, smd_texture *texture);
void scene_expect_pixel(const scene *s, int x, int y, const float rgba[4], const char *file, int line);
/* Exactly one message was logged since the last call, and it holds this text. */
void scene_expect_log(scene *s, const char *text);
