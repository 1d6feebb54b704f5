#include "draw/context.h"

void *smd_own(smd_context *context, size_t size, void (*destroy)(void *object))
{
    smd_owned *owned = smd_alloc(&context->host, 1, size);
    if (!owned)
        return NULL;
    *owned = (smd_owned){context, context->newest, NULL, destroy, ++context->serial};
    if (context->newest)
        context->newest->newer = owned;
    return context->newest = owned;
}

void smd_adopt(smd_owned *owned)
{
    if (owned->older)
        owned->older->newer = owned->newer;
    if (owned->newer)
        owned->newer->older = owned->older;
    if (owned->context->newest == owned)
        owned->context->newest = owned->older;
    owned->older = owned->newer = NULL;
}

void smd_disown(smd_owned *owned)
{
    smd_adopt(owned);
    smd_free(&owned->context->host, owned);
}

const char *smd_backend_name(smd_backend backend)
{
    static const char *const names[SMD_BACKEND_COUNT] = {"vulkan", "gl", "gles"};
    return (unsigned)backend < SMD_BACKEND_COUNT ? names[backend] : "unknown";
}

static smd_device *open_device(smd_host *host, const smd_context_desc *desc)
{
    if (desc->backend == SMD_BACKEND_VULKAN)
        return smd_vulkan_open(host, desc);
    return desc->headless ? smd_gl_open_headless(host, desc) : smd_gl_open(host, desc);
}

smd_context *smd_context_create(const smd_context_desc *desc)
{
    smd_host host = smd_host_of(desc);
    if ((unsigned)desc->backend >= SMD_BACKEND_COUNT) {
        smd_fail(&host, "there is no back end %d", (int)desc->backend);
        return NULL;
    }
    smd_context *context = smd_alloc(&host, 1, sizeof *context);
    if (!context)
        return NULL;
    context->host = host;
    if (smd_names_init(&context->names, &context->host))
        context->globals = smd_params_create(context);
    if (context->globals)
        context->device = open_device(&context->host, desc);
    if (!context->device) {
        smd_context_destroy(context);
        return NULL;
    }
    context->target_mask = context->device->target_mask & (desc->target_mask ? desc->target_mask : ~0u);
    return context;
}

static void close_device(smd_context *context)
{
    smd_device *device = context->device;
    size_t at = 0;
    for (smd_pipeline *pipeline; (pipeline = smd_table_next(&context->pipelines, &at));)
        if (pipeline->native)
            device->ops->destroy_pipeline(device, pipeline->native);
    at = 0;
    for (smd_program *program; (program = smd_table_next(&context->programs, &at));)
        device->ops->destroy_program(device, program->native);
    for (size_t i = 0; i < SMD_COUNT(context->samplers); i++)
        if (context->samplers[i])
            device->ops->destroy_sampler(device, context->samplers[i]);
    device->ops->destroy(device);
}

void smd_context_destroy(smd_context *context)
{
    if (!context)
        return;
    while (context->newest)
        context->newest->destroy(context->newest);
    if (context->device)
        close_device(context);

    smd_host host = context->host;
    smd_table *owning[] = {&context->formats, &context->vertex_layouts, &context->block_layouts,
                           &context->programs, &context->pipelines};
    for (size_t i = 0; i < SMD_COUNT(owning); i++)
        smd_table_free_all(&host, owning[i]);
    smd_table_free(&host, &context->builtin_textures);
    smd_table_free(&host, &host.reported);
    smd_names_free(&context->names);
    smd_free(&host, context);
}

const char *smd_device_name(const smd_context *context)
{
    return context->device->name;
}

smd_params *smd_globals(smd_context *context)
{
    return context->globals;
}

smd_name smd_name_resolve(smd_context *context, const char *name)
{
    return smd_names_add(&context->names, name);
}

smd_counters smd_get_counters(const smd_context *context)
{
    return context->counters;
}

size_t smd_pipeline_cache_save(smd_context *context, void *data, size_t capacity)
{
    smd_device *device = context->device;
    return device->ops->save_pipeline_cache ? device->ops->save_pipeline_cache(device, data, capacity) : 0;
}
