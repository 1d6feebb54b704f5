#include "draw_scene.h"

#include <ftw.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static scene *current;
static char folder[] = P_tmpdir "/draw-XXXXXX";
static bool has_folder;

/* ---- Files ---- */

const char *scene_file(const char *name)
{
    static char paths[16][sizeof folder + 64];
    if (!has_folder && !mkdtemp(folder))
        abort();
    has_folder = true;
    char path[sizeof *paths];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    size_t at = 0;
    while (at < LENGTH(paths) - 1 && *paths[at] && strcmp(paths[at], path) != 0)
        at++;
    return memcpy(paths[at], path, sizeof path);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)kind, (void)place;
    return remove(path);
}

void scene_remove_files(void)
{
    if (has_folder)
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

bool scene_build(const char *archive, ...)
{
    const char *program = getenv("EFFECTC");
    const char *arguments[16] = {program ? program : "build/effectc", "build", "--no-cache", "-o", archive};
    va_list more;
    va_start(more, archive);
    for (size_t count = 5; count < LENGTH(arguments) - 1 && (arguments[count] = va_arg(more, const char *));)
        count++;
    va_end(more);
    pid_t child = 0;
    int status = 0;
    return posix_spawn(&child, arguments[0], NULL, NULL, (char **)arguments, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

/* ---- The context ---- */

static void keep_message(void *user, smd_severity severity, const char *message)
{
    scene *s = user;
    size_t length = strlen(s->log);
    snprintf(s->log + length, sizeof s->log - length, "%s: %s\n", severity == SMD_ERROR ? "error" : "warning",
             message);
    s->log_count++;
}

static void *allocate(void *user, size_t size)
{
    scene *s = user;
    if (s->allocation_limit && s->allocations >= s->allocation_limit)
        return NULL;
    s->allocations++;
    s->live_allocations++;
    return malloc(size);
}

static void release(void *user, void *memory)
{
    ((scene *)user)->live_allocations -= memory != NULL;
    free(memory);
}

static bool log_is_empty(scene *s)
{
    bool is_empty = s->log_count == 0;
    if (!is_empty)
        print_error("unexpected messages:\n%s", s->log);
    s->log_count = 0;
    *s->log = '\0';
    return is_empty;
}

bool scene_open(scene *s)
{
    current = s;
    s->desc.log = keep_message;
    s->desc.log_user = s;
    s->desc.allocator = (smap_allocator){allocate, release, s};
    s->context = smd_context_create(&s->desc);
    if (s->context) {
        s->quad = smd_mesh_create_shape(s->context, SMD_SHAPE_QUAD);
        s->triangle = smd_mesh_create(s->context, &(smd_mesh_desc){.vertex_count = 3});
        s->target =
            smd_target_create(s->context, &(smd_target_desc){.width = SCENE_SIZE, .height = SCENE_SIZE});
    }
    return log_is_empty(s) && s->context;
}

bool scene_close(scene *s)
{
    smd_context_destroy(s->context);
    if (s->live_allocations)
        print_error("%zu allocations are left\n", s->live_allocations);
    return log_is_empty(s) && !s->live_allocations;
}

int scene_set_up(void **state)
{
    scene *s = *state = current;
    s->library = smd_library_open(s->context, &(smd_library_desc){.archive.path = s->archive});
    s->camera = (smd_camera){.eye = {0, 0, 5},
                             .ortho_height = 2,
                             .near_plane = 1,
                             .far_plane = 9,
                             .clear_color = true,
                             .clear_depth = true};
    s->view = (smd_view){.cameras = &s->camera, .camera_count = 1};
    s->frame = (smd_frame){.back_buffer = s->target, .views = &s->view, .view_count = 1};
    return s->library ? 0 : -1;
}

int scene_tear_down(void **state)
{
    scene *s = *state;
    s->allocation_limit = 0;
    smd_draw(s->context, &(smd_frame){0}); /* drops what a failed test has submitted */
    smd_library_destroy(s->library);
    return log_is_empty(s) ? 0 : -1;
}

/* ---- Drawing ---- */

smd_material *scene_material(scene *s, const char *effect)
{
    smd_material *material = smd_material_create(s->library, effect);
    assert_non_null(material);
    return material;
}

smd_material *scene_paint(scene *s, float red, float green, float blue, float alpha)
{
    smd_material *material = scene_material(s, "paint");
    SET_VALUES(smd_material_params(material), "Color", red, green, blue, alpha);
    return material;
}

void scene_state(smd_material *material, smap_state state, float value)
{
    assert_true(smd_material_set_state(material, state, value));
}

smd_texture *scene_texture(scene *s, smd_texture_desc desc)
{
    desc.width += !desc.width;
    desc.height += !desc.height;
    smd_texture *texture = smd_texture_create(s->context, &desc);
    assert_non_null(texture);
    return texture;
}

void scene_submit(scene *s, smd_object object)
{
    object.mesh = object.mesh ? object.mesh : s->quad;
    assert_true(smd_submit(s->context, &object));
}

void scene_read(scene *s, smd_texture *texture)
{
    assert_true(smd_texture_read(texture, s->pixels, sizeof s->pixels));
}

void scene_draw(scene *s)
{
    assert_true(smd_draw(s->context, &s->frame));
    s->counters = smd_get_counters(s->context);
    scene_read(s, smd_target_color(s->target, 0));
}

void scene_draw_one(scene *s, smd_material *material, smd_mesh *mesh)
{
    scene_submit(s, (smd_object){.material = material, .mesh = mesh});
    scene_draw(s);
}

void scene_expect_pixel(const scene *s, int x, int y, const float rgba[4], const char *file, int line)
{
    const uint8_t *got = s->pixels[y][x];
    for (int c = 0; c < 4; c++) {
        if (fabsf(fminf(fmaxf(rgba[c], 0), 1) * 255 - (float)got[c]) <= 1.5f)
            continue;
        print_error("pixel (%d, %d) is %d %d %d %d, not %.0f %.0f %.0f %.0f\n", x, y, got[0], got[1], got[2],
                    got[3], rgba[0] * 255, rgba[1] * 255, rgba[2] * 255, rgba[3] * 255);
        _fail(file, line);
    }
}

void scene_expect_log(scene *s, const char *text)
{
    if (s->log_count != 1 || !strstr(s->log, text))
        fail_msg("expected one message with \"%s\", and got %u", text, s->log_count);
    s->log_count = 0;
    *s->log = '\0';
}
