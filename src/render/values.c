#include "render/values.h"

#include "base/text.h"
#include "inspect/find.h"

#include <math.h>
#include <stdlib.h>

/* A name that --set or --texture can reach. */
typedef struct input {
    const char *name;
    uint32_t element_size, element_count; /* in numbers */
    bool is_integer;
    const smap_resource *texture;
} input;

typedef EFC_VEC(input) inputs;

/* ---- What the effect has ---- */

static void add_form(efc_arena *arena, inputs *all, const smap_reflection *form)
{
    for (const smap_resource *r = form->resources; r < form->resources + form->resource_count; r++) {
        if (r->kind == SMAP_RESOURCE_TEXTURE)
            EFC_ARENA_PUSH(arena, *all, (input){r->name, 0, r->array_count ? r->array_count : 1, false, r});
        for (uint32_t i = 0; r->kind <= SMAP_RESOURCE_PUSH_CONSTANTS && i < r->member_count; i++) {
            const smap_uniform *u = &r->members[i];
            EFC_ARENA_PUSH(arena, *all,
                           (input){u->name, u->rows * u->columns, u->array_count ? u->array_count : 1,
                                   u->scalar == SMAP_SCALAR_INT || u->scalar == SMAP_SCALAR_UINT, NULL});
        }
    }
    for (const smap_attribute *a = form->inputs; a < form->inputs + form->input_count; a++) {
        const char *numbered = efc_arena_printf(arena, "%s%u", a->semantic, a->semantic_index);
        EFC_ARENA_PUSH(arena, *all, (input){numbered, 4, 1, false, NULL});
        if (a->semantic_index == 0)
            EFC_ARENA_PUSH(arena, *all, (input){a->semantic, 4, 1, false, NULL});
    }
}

/* Those of every variant, so that a name which only this variant drops gets no warning. */
static inputs list_inputs(efc_scene *scene)
{
    static const smap_resource plain_texture = {.dimension = SMAP_DIMENSION_2D};
    efc_arena *arena = scene->arena;
    efc_archive *archive = scene->archive;
    const smap_effect *effect = scene->effect;
    inputs all = {0};
    for (const smap_pass *pass = effect->passes; pass < effect->passes + effect->pass_count; pass++) {
        efc_pass_space space = efc_archive_space(archive, pass);
        for (size_t i = 0; pass->target_mask && i < space.shaders.count; i++)
            efc_archive_form(archive, space.shaders.items[i].shader, __builtin_ctz(pass->target_mask));
        efc_pass_space_free(&space);
    }
    for (size_t i = 0; i < archive->forms.count; i++)
        add_form(arena, &all, archive->forms.items[i]);
    for (uint32_t i = 0; i < effect->property_count; i++)
        EFC_ARENA_PUSH(
            arena, all,
            (input){effect->properties[i].name, effect->properties[i].value_count, 1, false, NULL});
    for (uint32_t i = 0; i < effect->texture_count; i++)
        EFC_ARENA_PUSH(arena, all, (input){effect->textures[i].name, 0, 1, false, &plain_texture});
    return all;
}

/* How many elements of an input a name such as "a" or "a[2]" reaches. */
static uint32_t elements_reached(const input *candidate, const char *name)
{
    if (!efc_starts_with(name, candidate->name))
        return 0;
    const char *rest = name + strlen(candidate->name);
    size_t width = *rest == '[' ? strspn(rest + 1, "0123456789") : 0;
    if (*rest && (!width || strcmp(rest + 1 + width, "]") != 0))
        return 0;
    unsigned long long first = *rest ? strtoull(rest + 1, NULL, 10) : 0;
    return first < candidate->element_count ? candidate->element_count - (uint32_t)first : 0;
}

/* Finds the first input of a kind with this name, and the most numbers that any such has room for. None is
 * only a warning, as an archive knows nothing of what a shader declares and never uses. */
static const input *find_input(efc_scene *scene, inputs all, const char *name, bool is_texture,
                               uint32_t *room)
{
    efc_arena *arena = scene->arena;
    efc_strings others = {0};
    const input *found = NULL;
    *room = 0;
    for (size_t i = 0; i < all.count; i++) {
        if ((all.items[i].texture != NULL) != is_texture)
            continue;
        uint32_t elements = elements_reached(&all.items[i], name);
        found = found || !elements ? found : &all.items[i];
        *room = elements * all.items[i].element_size > *room ? elements * all.items[i].element_size : *room;
        EFC_ARENA_PUSH(arena, others, all.items[i].name);
    }
    const char *nearest = found ? NULL : efc_text_nearest(name, others.items, others.count);
    if (!found)
        efc_report(scene->archive->diags, EFC_WARNING, (efc_location){.file = scene->archive->path},
                   "effect '%s' uses no %s '%s'%s", scene->effect->name, is_texture ? "texture" : "uniform",
                   name, nearest ? efc_arena_printf(arena, "; did you mean '%s'?", nearest) : "");
    return found;
}

/* ---- Setting ---- */

static bool set_numbers(efc_scene *scene, inputs all, efc_render_numbers setting)
{
    efc_arena *arena = scene->arena;
    const char *name = setting.name;
    const double *numbers = setting.numbers;
    uint32_t count = setting.count, room;
    const input *found = find_input(scene, all, name, false, &room);
    if (!found)
        return true;
    if (count > room)
        efc_report(scene->archive->diags, EFC_WARNING, (efc_location){.file = scene->archive->path},
                   "--set gives %u numbers to '%s', which holds %u", count, name, room);
    float *floats = EFC_NEW(arena, float, count);
    int32_t *integers = EFC_NEW(arena, int32_t, count);
    bool as_integers = found->is_integer; /* a float would lose the low bits of large ones */
    for (uint32_t i = 0; i < count; i++) {
        as_integers &= numbers[i] == floor(numbers[i]) && numbers[i] >= INT32_MIN && numbers[i] <= UINT32_MAX;
        floats[i] = (float)numbers[i];
        integers[i] = as_integers ? (int32_t)(int64_t)numbers[i] : 0;
    }
    return as_integers ? smd_set_ints(scene->params, name, integers, count)
                       : smd_set_floats(scene->params, name, floats, count);
}

/* A cube's image is one square for every face, or six in a row or a column. Returns them in a column. */
static efc_image stack_faces(efc_arena *arena, efc_image image)
{
    bool is_row = image.width == 6 * image.height;
    if (!is_row && image.width != image.height)
        return image;
    uint32_t side = image.height;
    efc_image faces = efc_image_new(arena, side, 6 * side);
    for (uint32_t y = 0; y < faces.height; y++)
        memcpy(efc_image_at(faces, 0, y), efc_image_at(image, is_row ? y / side * side : 0, y % side),
               (size_t)side * 4);
    return faces;
}

/* Depths and integers come from the red channel. */
static smd_format convert(efc_image image, const smap_resource *texture)
{
    if (!texture->comparison && texture->scalar != SMAP_SCALAR_UINT)
        return SMD_FORMAT_RGBA8;
    for (uint8_t *texel = image.pixels; texel < image.pixels + efc_image_size(image); texel += 4) {
        float depth = (float)texel[0] / 255;
        uint32_t integer = texel[0];
        memcpy(texel, texture->comparison ? (void *)&depth : &integer, 4);
    }
    return texture->comparison ? SMD_FORMAT_DEPTH : SMD_FORMAT_R32UI;
}

static bool set_texture(efc_scene *scene, inputs all, efc_render_texture setting)
{
    const char *path = setting.path, *name = setting.name;
    efc_image image;
    const input *found = find_input(scene, all, name, true, &(uint32_t){0});
    if (!efc_image_read(scene->arena, path, &image, scene->archive->diags))
        return false;
    if (!found)
        return true;
    smd_texture_desc desc = {
        .dimension = found->texture->dimension,
        .width = image.width,
        .height = image.height,
        .layers = found->texture->arrayed,
        .sampling = {.filter = SMAP_FILTER_POINT, .wrap_u = SMAP_WRAP_CLAMP, .wrap_v = SMAP_WRAP_CLAMP}};
    if (desc.dimension == SMAP_DIMENSION_CUBE) {
        image = stack_faces(scene->arena, image);
        if (image.height != 6 * image.width)
            return efc_fail(scene->archive->diags, path,
                            "'%s' is a cube: give one square, or six in a row or a column", name);
        desc.width = desc.height = image.width;
    }
    desc.format = convert(image, found->texture);
    desc.pixels = image.pixels;
    smd_texture *texture = smd_texture_create(scene->context, &desc);
    return texture && smd_set_texture(scene->params, name, texture);
}

static const char *join(efc_arena *arena, efc_strings words)
{
    const char *text = "";
    for (size_t i = 0; i < words.count; i++)
        text = efc_arena_printf(arena, "%s%s%s", text, i ? "," : "", words.items[i]);
    return text;
}

static bool set_keywords(efc_scene *scene)
{
    const smap_effect *effect = scene->effect;
    efc_strings keywords = scene->options.keywords;
    for (const smap_pass *pass = effect->passes; pass < effect->passes + effect->pass_count; pass++)
        if (efc_scene_draws_pass(scene, pass) &&
            smap_key_resolve(pass, keywords.items, keywords.count, &(smap_key){0}) ==
                SMAP_ERROR_CONFLICTING_KEYWORDS)
            return efc_fail(scene->archive->diags, scene->archive->path,
                            "effect '%s' has no variant [%s]: %s", effect->name, join(scene->arena, keywords),
                            smap_result_string(SMAP_ERROR_CONFLICTING_KEYWORDS));
    efc_archive_check_keywords(scene->archive, effect, keywords);
    for (size_t i = 0; i < keywords.count; i++)
        if (!smd_set_keyword(scene->params, keywords.items[i], true))
            return false;
    return true;
}

bool efc_values_apply(efc_scene *scene)
{
    const efc_render_options *options = &scene->options;
    inputs all = options->numbers.count || options->textures.count ? list_inputs(scene) : (inputs){0};
    bool ok = set_keywords(scene);
    for (size_t i = 0; i < options->numbers.count; i++)
        ok &= set_numbers(scene, all, options->numbers.items[i]);
    for (size_t i = 0; i < options->textures.count; i++)
        ok &= set_texture(scene, all, options->textures.items[i]);
    return ok;
}
