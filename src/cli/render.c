#include "base/text.h"
#include "cli/commands.h"
#include "cli/render_sheet.h"
#include "cli/render_values.h"
#include "inspect/find.h"

#include <ctype.h>
#include <stdlib.h>

enum { PICTURE_SIZE = 512, CELL_SIZE = 144 };

static const uint32_t backend_targets[SMD_BACKEND_COUNT] = {
    [SMD_BACKEND_VULKAN] = 1u << SMAP_TARGET_SPIRV,
    [SMD_BACKEND_GL] = 1u << SMAP_TARGET_GLSL | 1u << SMAP_TARGET_GLSL430,
    [SMD_BACKEND_GLES] = 1u << SMAP_TARGET_ESSL | 1u << SMAP_TARGET_ESSL310 | 1u << SMAP_TARGET_ESSL100,
};

/* ---- Options ---- */

static bool parse_side(const char **text, char end, uint32_t *side)
{
    char *after;
    unsigned long value = strtoul(*text, &after, 10);
    bool ok = isdigit((unsigned char)**text) && tolower((unsigned char)*after) == end && value >= 1 &&
              value <= EFC_IMAGE_LIMIT;
    *side = (uint32_t)value;
    *text = after + 1;
    return ok;
}

static bool parse_picture(efc_args *args, efc_scene_options *options)
{
    const char *size = efc_args_value(args, "--size"), *rest = size, *clear = efc_args_value(args, "--clear");
    options->width = options->height = efc_args_has(args, "--sheet") ? CELL_SIZE : PICTURE_SIZE;
    if (size && !(parse_side(&rest, 'x', &options->width) && parse_side(&rest, '\0', &options->height)))
        return !efc_usage_error(args, "--size takes WxH, each from 1 to %d, not '%s'", EFC_IMAGE_LIMIT, size);
    double *numbers = NULL;
    uint32_t count = 0;
    if (clear && !(efc_parse_numbers(&args->arena, clear, &numbers, &count) && (count == 3 || count == 4)))
        return !efc_usage_error(args, "--clear takes R,G,B or R,G,B,A, not '%s'", clear);
    for (uint32_t i = 0; clear && i < 4; i++)
        options->clear[i] = i < count ? (float)numbers[i] : 1;
    return true;
}

static bool parse_options(efc_args *args, efc_scene_options *options)
{
    static const char *const meshes[] = {"sphere", "cube", "quad", "none"};
    const char *backends[SMD_BACKEND_COUNT];
    uint32_t drawable = 0;
    for (smd_backend backend = 0; backend < SMD_BACKEND_COUNT; backend++)
        backends[backend] = smd_backend_name(backend);
    *options = (efc_scene_options){
        .backend = SMD_BACKEND_COUNT,
        .srgb = efc_args_has(args, "--srgb"),
        .debug = efc_args_has(args, "--debug"),
        .material = efc_args_value(args, "--material"),
        .light_modes = efc_args_list(args, "--light-modes"),
    };
    if (efc_args_has(args, "--effect") == (options->material != NULL))
        return !efc_usage_error(args, "give either --effect or --material");
    if (!efc_args_has(args, "-o"))
        return !efc_usage_error(args, "-o is required");
    if (!efc_args_choice(args, "--backend", backends, SMD_BACKEND_COUNT, &options->backend) ||
        !efc_args_choice(args, "--mesh", meshes, EFC_COUNT(meshes), &options->mesh) ||
        !efc_args_targets(args, &options->target_mask))
        return false;
    for (uint32_t backend = 0; backend < SMD_BACKEND_COUNT; backend++)
        drawable |= options->backend == backend || options->backend == SMD_BACKEND_COUNT
                        ? backend_targets[backend]
                        : 0;
    if (options->target_mask && !(options->target_mask & drawable))
        return !efc_usage_error(args, "%s draws --target %s",
                                options->backend == SMD_BACKEND_COUNT ? "no back end"
                                                                      : "another back end than that",
                                efc_args_value(args, "--target"));
    return parse_picture(args, options) && efc_values_check_usage(args);
}

/* The first that has code to draw with. */
static uint32_t default_backend(const efc_scene *scene)
{
    uint32_t targets =
        scene->options.target_mask ? scene->options.target_mask : scene->archive->info.target_mask;
    for (uint32_t backend = 0; backend < SMD_BACKEND_COUNT; backend++)
        if (backend_targets[backend] & targets)
            return backend;
    return SMD_BACKEND_VULKAN;
}

/* ---- What to draw ---- */

static const char *effect_of_material(efc_args *args, efc_archive *archive, const char *name)
{
    uint32_t index = 0;
    bool found = smap_material_find(archive->map, name, &index) == SMAP_OK;
    efc_strings names = {0};
    for (index = found ? index : 0; index < archive->info.material_count; index++) {
        const smap_material *material = efc_archive_material(archive, index);
        if (!material)
            return NULL;
        const char *text = efc_arena_strdup(&args->arena, found ? material->effect : material->name);
        smap_free(archive->map, material);
        if (found)
            return text;
        EFC_ARENA_PUSH(&args->arena, names, text);
    }
    const char *nearest = efc_text_nearest(name, names.items, names.count);
    efc_fail(&args->diags, archive->path, "there is no material '%s'%s", name,
             nearest ? efc_arena_printf(&args->arena, "; did you mean '%s'?", nearest) : "");
    return NULL;
}

static const char *first_light_mode(const smap_effect *effect, const char *named)
{
    for (const smap_pass *pass = effect->passes; pass < effect->passes + effect->pass_count; pass++)
        if (pass->stage_mask >> SMAP_STAGE_VS & 1 && (!named || strcmp(pass->light_mode, named) == 0))
            return pass->light_mode;
    return NULL;
}

static bool choose_light_modes(efc_scene *scene)
{
    efc_strings *modes = &scene->options.light_modes;
    const char *first = first_light_mode(scene->effect, NULL);
    if (!first)
        return efc_fail(&scene->args->diags, scene->archive->path,
                        "effect '%s' has only compute passes, which draw nothing", scene->effect->name);
    if (!modes->count)
        EFC_ARENA_PUSH(&scene->args->arena, *modes, first);
    for (size_t i = 0; i < modes->count; i++)
        if (!first_light_mode(scene->effect, modes->items[i]))
            return efc_fail(&scene->args->diags, scene->archive->path, "effect '%s' has no light mode '%s'",
                            scene->effect->name, modes->items[i]);
    return true;
}

static bool render(efc_scene *scene)
{
    efc_args *args = scene->args;
    efc_image image;
    if (scene->options.backend == SMD_BACKEND_COUNT)
        scene->options.backend = default_backend(scene);
    bool ok = choose_light_modes(scene) && efc_scene_open(scene) && efc_values_apply(scene);
    if (ok && efc_args_has(args, "--sheet")) {
        ok = efc_sheet_draw(scene, &image);
    } else if (ok) {
        image = efc_image_new(&args->arena, scene->options.width, scene->options.height);
        ok = efc_scene_draw(scene, image);
    }
    smd_context_destroy(scene->context);
    return ok && !args->diags.error_count && efc_image_write(image, efc_args_value(args, "-o"), &args->diags);
}

static int run(efc_args *args)
{
    efc_archive archive;
    efc_scene scene = {.args = args, .archive = &archive};
    if (!parse_options(args, &scene.options))
        return EFC_EXIT_USAGE;
    const char *name = efc_args_value(args, "--effect");
    if (efc_archive_open(&archive, args->operands.items[0], &args->diags) && !name)
        name = effect_of_material(args, &archive, scene.options.material);
    scene.effect = name ? efc_archive_find_effect(&archive, name) : NULL;
    bool done = scene.effect && render(&scene);
    smap_free(archive.map, scene.effect);
    return efc_archive_close(&archive) && done ? EFC_EXIT_OK : EFC_EXIT_FAILED;
}

static const efc_option options[] = {
    {"-o", "FILE.png", "the picture to write"},
    {"--effect", "NAME", "draw an effect with its defaults"},
    {"--material", "NAME", "draw a material of the archive"},
    {"--backend", "vulkan|gl|gles", "default: the first that the archive has code for"},
    {"--target", "T", "draw only with this code, such as essl100"},
    {"--keywords", "A,B", "the object's keywords"},
    {"--mesh", "sphere|cube|quad|none", "none is three vertices with no input (default sphere)"},
    {"--size", "WxH", "default 512x512, or 144x144 for each cell of a sheet"},
    {"--set", "NAME=V,V,...", "set a uniform, or a vertex input that the mesh lacks; matrices row by row"},
    {"--texture", "NAME=FILE.png", "set a texture; point and clamp unless the effect says otherwise"},
    {"--light-modes", "A,B", "the light modes to draw, in order (default: the effect's first)"},
    {"--clear", "R,G,B,A", "the background (default 0,0,0,0)"},
    {"--srgb", NULL, "draw into an sRGB target, for effects that give linear colour"},
    {"--sheet", NULL, "draw a labelled sheet of the variants that have --keywords"},
    {"--debug", NULL, "report what Vulkan's validation layer or GL's debug output says"},
    {0},
};

const efc_command efc_render_command = {
    .name = "render",
    .usage = "MAP (--effect NAME | --material NAME) -o FILE.png [OPTION...]",
    .summary = "Draw an effect or a material into a PNG file, with no display.",
    .details =
        "The camera is at (0, 0, 3) and looks at a mesh that spans -1 to 1. A white light shines from\n"
        "the upper left, and the ambient light is 0.2. --set overrides any of their uniforms.",
    .options = {options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
