#include "render/render.h"

#include "inspect/find.h"
#include "render/sheet.h"
#include "render/values.h"

uint32_t efc_backend_targets(uint32_t backend)
{
    static const uint32_t targets[SMD_BACKEND_COUNT] = {
        [SMD_BACKEND_VULKAN] = 1u << SMAP_TARGET_SPIRV,
        [SMD_BACKEND_GL] = 1u << SMAP_TARGET_GLSL | 1u << SMAP_TARGET_GLSL430,
        [SMD_BACKEND_GLES] = 1u << SMAP_TARGET_ESSL | 1u << SMAP_TARGET_ESSL310 | 1u << SMAP_TARGET_ESSL100,
    };
    return backend < SMD_BACKEND_COUNT
               ? targets[backend]
               : targets[SMD_BACKEND_VULKAN] | targets[SMD_BACKEND_GL] | targets[SMD_BACKEND_GLES];
}

static uint32_t default_backend(uint32_t targets)
{
    for (uint32_t backend = 0; backend < SMD_BACKEND_COUNT; backend++)
        if (efc_backend_targets(backend) & targets)
            return backend;
    return SMD_BACKEND_VULKAN;
}

static const smap_effect *load_effect(efc_archive *archive, const efc_render_options *options)
{
    if (options->effect)
        return efc_archive_find_effect(archive, options->effect);
    const smap_material *material = efc_archive_find_material(archive, options->material);
    const smap_effect *effect = material ? efc_archive_find_effect(archive, material->effect) : NULL;
    smap_free(archive->map, material);
    return effect;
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
        return efc_fail(scene->archive->diags, scene->archive->path,
                        "effect '%s' has only compute passes, which draw nothing", scene->effect->name);
    if (!modes->count)
        EFC_ARENA_PUSH(scene->arena, *modes, first);
    for (size_t i = 0; i < modes->count; i++)
        if (!first_light_mode(scene->effect, modes->items[i]))
            return efc_fail(scene->archive->diags, scene->archive->path, "effect '%s' has no light mode '%s'",
                            scene->effect->name, modes->items[i]);
    return true;
}

static bool draw(efc_scene *scene, efc_image *image)
{
    if (scene->options.sheet)
        return efc_sheet_draw(scene, image);
    *image = efc_image_new(scene->arena, scene->options.width, scene->options.height);
    return efc_scene_draw(scene, *image);
}

bool efc_render(efc_arena *arena, efc_archive *archive, const efc_render_options *options, efc_image *image)
{
    efc_scene scene = {
        .arena = arena, .archive = archive, .effect = load_effect(archive, options), .options = *options};
    if (options->backend == SMD_BACKEND_COUNT)
        scene.options.backend =
            default_backend(options->target_mask ? options->target_mask : archive->info.target_mask);
    bool drawn = scene.effect && choose_light_modes(&scene) && efc_scene_open(&scene) &&
                 efc_values_apply(&scene) && draw(&scene, image);
    smd_context_destroy(scene.context);
    smap_free(archive->map, scene.effect);
    return drawn && !archive->diags->error_count;
}
