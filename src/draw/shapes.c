/* The built-in meshes. Each is one or more grids of vertices. */
#include <cglm/cglm.h>

#include "draw/context.h"

enum { SPHERE_COLUMNS = 96, SPHERE_ROWS = 48 };

typedef struct vertex {
    float position[3], normal[3], tangent[4], binormal[3], uv[2];
} vertex;

/* Sets the position, normal and tangent for the vertex's uv, on one of a shape's grids. */
typedef void place_fn(vertex *v, uint32_t grid);

static void place_on_sphere(vertex *v, uint32_t grid)
{
    (void)grid;
    /* The seam is at the back, and u runs to the right across the front. */
    float around = (v->uv[0] - 0.5f) * 2 * GLM_PIf, down = v->uv[1] * GLM_PIf;
    glm_vec3_copy((vec3){sinf(down) * sinf(around), cosf(down), sinf(down) * cosf(around)}, v->normal);
    glm_vec3_copy((vec3){cosf(around), 0, -sinf(around)}, v->tangent);
    glm_vec3_copy(v->normal, v->position);
}

static void place_on_cube(vertex *v, uint32_t face)
{
    static const float axes[6][2][3] = {
        {{0, 0, 1}, {1, 0, 0}},  {{0, 0, -1}, {-1, 0, 0}}, {{1, 0, 0}, {0, 0, -1}},
        {{-1, 0, 0}, {0, 0, 1}}, {{0, 1, 0}, {1, 0, 0}},   {{0, -1, 0}, {1, 0, 0}},
    };
    vec3 up;
    memcpy(v->normal, axes[face][0], sizeof(vec3));
    memcpy(v->tangent, axes[face][1], sizeof(vec3));
    glm_vec3_cross(v->normal, v->tangent, up);
    for (int i = 0; i < 3; i++)
        v->position[i] = v->normal[i] + v->tangent[i] * (2 * v->uv[0] - 1) + up[i] * (1 - 2 * v->uv[1]);
}

static void place_on_quad(vertex *v, uint32_t grid)
{
    place_on_cube(v, grid);
    v->position[2] = 0;
}

static const struct shape {
    uint32_t grids, columns, rows;
    place_fn *place;
} shapes[] = {
    [SMD_SHAPE_SPHERE] = {1, SPHERE_COLUMNS, SPHERE_ROWS, place_on_sphere},
    [SMD_SHAPE_CUBE] = {6, 1, 1, place_on_cube},
    [SMD_SHAPE_QUAD] = {1, 1, 1, place_on_quad},
};

static void generate(const struct shape *shape, vertex *vertices, uint32_t *indices)
{
    uint32_t at = 0;
    for (uint32_t grid = 0; grid < shape->grids; grid++)
        for (uint32_t row = 0; row <= shape->rows; row++)
            for (uint32_t column = 0; column <= shape->columns; column++, at++) {
                vertex *v = &vertices[at];
                *v = (vertex){.tangent[3] = 1,
                              .uv = {(float)column / shape->columns, (float)row / shape->rows}};
                shape->place(v, grid);
                glm_vec3_cross(v->normal, v->tangent, v->binormal);
                if (row == shape->rows || column == shape->columns)
                    continue;
                uint32_t below = at + shape->columns + 1;
                memcpy(indices, (uint32_t[]){at, below, at + 1, at + 1, below, below + 1},
                       6 * sizeof *indices);
                indices += 6;
            }
}

smd_mesh *smd_mesh_create_shape(smd_context *context, smd_shape kind)
{
    if ((unsigned)kind >= SMD_COUNT(shapes)) {
        smd_fail(&context->host, "there is no shape %d", (int)kind);
        return NULL;
    }
    const struct shape *shape = &shapes[kind];
    uint32_t vertex_count = shape->grids * (shape->rows + 1) * (shape->columns + 1);
    uint32_t index_count = shape->grids * shape->rows * shape->columns * 6;
    vertex *vertices = smd_alloc(&context->host, vertex_count, sizeof *vertices);
    uint32_t *indices = smd_alloc(&context->host, index_count, sizeof *indices);
    smd_mesh *mesh = NULL;
    if (vertices && indices) {
        generate(shape, vertices, indices);
#define ATTRIBUTE(name, field)                                                                               \
    {.semantic = (name),                                                                                     \
     .components = SMD_COUNT(vertices->field),                                                               \
     .data = vertices->field,                                                                                \
     .stride = sizeof *vertices}
        smd_attribute attributes[] = {ATTRIBUTE("POSITION", position), ATTRIBUTE("NORMAL", normal),
                                      ATTRIBUTE("TANGENT", tangent), ATTRIBUTE("BINORMAL", binormal),
                                      ATTRIBUTE("TEXCOORD", uv)};
        mesh = smd_mesh_create(context, &(smd_mesh_desc){.attributes = attributes,
                                                         .attribute_count = SMD_COUNT(attributes),
                                                         .vertex_count = vertex_count,
                                                         .indices = indices,
                                                         .index_count = index_count});
    }
    smd_free(&context->host, vertices);
    smd_free(&context->host, indices);
    return mesh;
}
