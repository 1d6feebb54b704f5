/* A small scene in which the stock shaders are drawn, and checks on its pixels.
 *
 * The camera stands at z = 2 and sees the plane z = 0 from -1 to 1. The background is transparent
 * black, and there is no light. */
#pragma once

#include "draw_scene.h"

#include <cglm/struct.h>

enum { STAGE_SIZE = 33, STAGE_MIDDLE = 16, STAGE_MAX_LIGHTS = 12 };

#define V3(x, y, z) ((vec3s){{(x), (y), (z)}})
#define V4(x, y, z, w) ((vec4s){{(x), (y), (z), (w)}})
#define SET(material, name, ...) SET_VALUES(smd_material_params(material), name, __VA_ARGS__)

/* A quad's attribute, from the values of its four vertices or from one value for all. */
#define VARYING(name, ...)                                                                                   \
    ((smd_attribute){                                                                                        \
        .semantic = (name), .components = LENGTH(VALUES(__VA_ARGS__)) / 4, .data = VALUES(__VA_ARGS__)})
#define CONSTANT(name, ...) VARYING(name, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__)

typedef struct stage {
    scene scene;
    smd_target *target; /* larger than the scene's */
    smd_light lights[STAGE_MAX_LIGHTS];
    uint8_t pixels[STAGE_SIZE][STAGE_SIZE][4];
} stage;

/* The tests of one file. The first `convention_count` depend on clip space or on matrix rules. */
typedef struct stage_suite {
    const struct CMUnitTest *tests;
    size_t count, convention_count;
} stage_suite;

extern const stage_suite lit_suite, effects_suite, dialect_suite, geometry_suite;

/* `target_mask` is as in smd_context_desc. Close the stage's scene whatever the result. */
bool stage_open(stage *s, const char *archive, smd_backend backend, uint32_t target_mask);
/* Returns the open scene to the state described above. */
stage *stage_reset(void);

void stage_keyword(smd_material *material, const char *keyword, bool on);
/* Gives the material a point-sampled image of RGBA bytes, or a cube with a colour on each face. */
void stage_image(stage *s, smd_material *material, const char *name, uint32_t width, uint32_t height,
                 const uint8_t *rgba);
void stage_cube(stage *s, smd_material *material, const char *name, const uint8_t faces[6][4]);
/* A mesh of two triangles, whose vertices have the texture coordinates (0, 0), (0, 1), (1, 1) and
 * (1, 0). Unless the attributes say otherwise it is the quad. */
smd_mesh *stage_quad_with(stage *s, const smd_attribute *attributes, size_t count);
void stage_add_light(stage *s, smd_light light);

/* Where a quad lies: its middle, and the steps from there to its right and top edges. */
typedef struct stage_place {
    vec3s center, right, up;
} stage_place;

/* The matrix, row by row, that takes the quad there. */
void stage_place_matrix(stage_place place, float matrix[16]);
void stage_submit_at(stage *s, smd_object object, stage_place place);
/* Draws what was submitted and reads it back. No draw may be skipped, and nothing logged. */
void stage_draw(stage *s);
void stage_draw_quad(stage *s, smd_material *material);

/* Where the middle of a pixel lies on the plane z = 0. */
vec3s stage_point(int x, int y);
/* Channels are clamped to 0..1 and may be off by 2 of 255. */
void stage_expect(const stage *s, int x, int y, vec4s color);
void stage_expect_middle(const stage *s, vec4s color);
/* Under an orthographic camera, a quad at `place` shows its texture coordinates in red and green
 * and `blue` in blue. Checks each pixel well inside it, and returns how many those are. */
unsigned stage_expect_coords(const stage *s, stage_place place, float blue);
/* The same, where all other pixels must be background. */
void stage_expect_only_coords(const stage *s, stage_place place, float blue);
