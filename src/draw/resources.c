#include "draw/resources.h"

#include "draw/params.h"

static const uint32_t texel_sizes[SMD_FORMAT_COUNT] = {
    [SMD_FORMAT_RGBA8] = 4,   [SMD_FORMAT_SRGBA8] = 4,   [SMD_FORMAT_R8] = 1,
    [SMD_FORMAT_RGBA16F] = 8, [SMD_FORMAT_RGBA32F] = 16, [SMD_FORMAT_R32F] = 4,
    [SMD_FORMAT_R32UI] = 4,   [SMD_FORMAT_DEPTH] = 4,    [SMD_FORMAT_DEPTH_STENCIL] = 4,
};

/* ---- Textures ---- */

static void destroy_texture(void *object)
{
    smd_texture *texture = object;
    smd_device *device = texture->owned.context->device;
    if (texture->native)
        device->ops->destroy_texture(device, texture->native);
    smd_disown(&texture->owned);
}

void smd_texture_destroy(smd_texture *texture)
{
    if (texture && !texture->builtin && !texture->target)
        destroy_texture(texture);
}

static const char *texture_fault(const smd_device *device, const smd_texture_desc *desc)
{
    bool is_3d = desc->dimension == SMAP_DIMENSION_3D;
    uint32_t limit = is_3d ? device->max_size_3d : device->max_size;
    if ((unsigned)desc->format >= SMD_FORMAT_COUNT || (unsigned)desc->dimension > SMAP_DIMENSION_CUBE)
        return "its format or dimension is unknown";
    if (!desc->width || !desc->height)
        return "it is empty";
    if (desc->width > limit || desc->height > limit || desc->layers > (is_3d ? limit : device->max_layers))
        return "it is too large for this device";
    if (desc->dimension == SMAP_DIMENSION_CUBE && desc->width != desc->height)
        return "a cube's faces are square";
    if (desc->dimension == SMAP_DIMENSION_1D && desc->height != 1)
        return "a 1D texture has one row";
    if (desc->layers && !is_3d && desc->dimension != SMAP_DIMENSION_2D)
        return "only 2D and 3D textures have layers";
    if (smd_format_is_depth(desc->format) && (is_3d || desc->writable))
        return "a depth texture is neither 3D nor writable";
    if (desc->format == SMD_FORMAT_DEPTH_STENCIL && desc->pixels)
        return "a stencil texture takes no pixels";
    if (desc->format == SMD_FORMAT_SRGBA8 && desc->writable)
        return "shaders cannot write sRGB textures";
    if (desc->mipmaps &&
        (smd_format_is_depth(desc->format) || !(device->filterable_mask >> desc->format & 1)))
        return "mipmaps need a colour format that the device can filter";
    return NULL;
}

static smd_texture *create_texture(smd_context *context, smd_texture_desc desc, const smd_target *target)
{
    smd_device *device = context->device;
    desc.dimension = desc.dimension ? desc.dimension : SMAP_DIMENSION_2D;
    desc.height += desc.dimension == SMAP_DIMENSION_1D && !desc.height;
    smd_sampling_complete(&desc.sampling, (smap_sampling){.filter = SMAP_FILTER_TRILINEAR,
                                                          .wrap_u = SMAP_WRAP_REPEAT,
                                                          .wrap_v = SMAP_WRAP_REPEAT});
    const char *fault = texture_fault(device, &desc);
    if (fault) {
        smd_fail(&context->host, "cannot make a %s of %ux%u: %s", target ? "target" : "texture", desc.width,
                 desc.height, fault);
        return NULL;
    }
    smd_texture *texture = smd_own(context, sizeof *texture, destroy_texture);
    if (!texture)
        return NULL;
    bool is_3d = desc.dimension == SMAP_DIMENSION_3D;
    texture->desc = desc;
    texture->desc.pixels = NULL;
    texture->target = target;
    texture->depth = is_3d ? smd_max(desc.layers, 1) : 1;
    texture->layer_count = desc.dimension == SMAP_DIMENSION_CUBE ? 6 : is_3d ? 1 : smd_max(desc.layers, 1);
    texture->size =
        (size_t)desc.width * desc.height * texture->depth * texture->layer_count * texel_sizes[desc.format];
    texture->level_count = 1;
    while (desc.mipmaps && (desc.width | desc.height | texture->depth) >> texture->level_count)
        texture->level_count++;

    bool needs_zeros = !desc.pixels && !target && desc.format != SMD_FORMAT_DEPTH_STENCIL;
    void *zeros = needs_zeros ? smd_alloc(&context->host, texture->size, 1) : NULL;
    if (zeros || !needs_zeros)
        texture->native = device->ops->create_texture(device, texture, zeros ? zeros : desc.pixels);
    smd_free(&context->host, zeros);
    if (texture->native)
        return texture;
    destroy_texture(texture);
    return NULL;
}

smd_texture *smd_texture_create(smd_context *context, const smd_texture_desc *desc)
{
    return create_texture(context, *desc, NULL);
}

static void flip_rows(uint8_t *pixels, size_t row_size, uint32_t height)
{
    for (uint32_t y = 0; y < height / 2; y++) {
        uint8_t *top = pixels + y * row_size, *bottom = pixels + (height - 1 - y) * row_size;
        for (size_t x = 0; x < row_size; x++) {
            uint8_t kept = top[x];
            top[x] = bottom[x];
            bottom[x] = kept;
        }
    }
}

bool smd_texture_read(smd_texture *texture, void *pixels, size_t size)
{
    smd_context *context = texture->owned.context;
    const smd_texture_desc *desc = &texture->desc;
    if (desc->dimension != SMAP_DIMENSION_2D || desc->layers || smd_format_is_depth(desc->format))
        return smd_fail(&context->host, "only a 2D colour texture can be read");
    if (size != texture->size)
        return smd_fail(&context->host, "the texture has %zu bytes, not %zu", texture->size, size);
    if (!context->device->ops->read_texture(context->device, texture, pixels))
        return false;
    if (texture->target && smd_is_bottom_up(context))
        flip_rows(pixels, size / desc->height, desc->height);
    return true;
}

/* ---- Built-in textures and samplers ---- */

smd_texture *smd_builtin_for_slot(smd_context *context, const char *name, const smd_slot *slot)
{
    static const struct {
        const char *name;
        uint8_t rgba[4];
    } colors[] = {
        {"white", {255, 255, 255, 255}}, {"black", {0, 0, 0, 255}},   {"red", {255, 0, 0, 255}},
        {"yellow", {255, 255, 0, 255}},  {"green", {0, 255, 0, 255}}, {"blue", {0, 0, 255, 255}},
        {"transparent", {0, 0, 0, 0}},
    };
    uint32_t color = 0;
    while (strcmp(colors[color].name, name) != 0)
        if (++color == SMD_COUNT(colors))
            return NULL;
    smd_format format = slot->comparison                   ? SMD_FORMAT_DEPTH
                        : slot->scalar == SMAP_SCALAR_UINT ? SMD_FORMAT_R32UI
                                                           : SMD_FORMAT_RGBA8;
    uint32_t identity[] = {color, slot->dimension ? slot->dimension : SMAP_DIMENSION_2D, slot->arrayed,
                           format};
    smap_hash key = smd_hash(identity, sizeof identity);
    smd_texture *texture = smd_table_find(&context->builtin_textures, key);
    if (texture)
        return texture;

    smd_number faces[6];
    for (size_t i = 0; i < SMD_COUNT(faces); i++) {
        if (format == SMD_FORMAT_DEPTH)
            faces[i].real = colors[color].rgba[0] ? 1.0f : 0.0f;
        else if (format == SMD_FORMAT_R32UI)
            faces[i].integer = colors[color].rgba[0] != 0;
        else
            memcpy(&faces[i], colors[color].rgba, sizeof faces[i]);
    }
    texture = smd_texture_create(context, &(smd_texture_desc){.dimension = slot->dimension,
                                                              .format = format,
                                                              .width = 1,
                                                              .height = 1,
                                                              .layers = slot->arrayed,
                                                              .pixels = faces});
    if (!texture || !smd_table_add(&context->host, &context->builtin_textures, key, texture))
        return NULL;
    texture->builtin = colors[color].name;
    return texture;
}

smd_texture *smd_texture_builtin(smd_context *context, const char *name, smap_dimension dimension)
{
    return smd_builtin_for_slot(context, name, &(smd_slot){.dimension = dimension});
}

void *smd_sampler_get(smd_context *context, smap_sampling sampling)
{
    uint32_t filter = sampling.filter - 1u, u = sampling.wrap_u - 1u, v = sampling.wrap_v - 1u;
    if (filter >= 3 || u >= 3 || v >= 3 ||
        (sampling.has_compare && (unsigned)sampling.compare > SMAP_COMPARE_ALWAYS)) {
        smd_report_once(&context->host, SMD_ERROR, "a sampling has an unknown filter, wrap or comparison");
        return NULL;
    }
    void **sampler =
        &context
             ->samplers[(((sampling.has_compare ? sampling.compare + 1 : 0) * 3 + filter) * 3 + u) * 3 + v];
    if (!*sampler)
        *sampler = context->device->ops->create_sampler(context->device, sampling);
    return *sampler;
}

/* ---- Buffers ---- */

static void destroy_buffer(void *buffer)
{
    smd_buffer_destroy(buffer);
}

void smd_buffer_destroy(smd_buffer *buffer)
{
    if (!buffer)
        return;
    smd_device *device = buffer->owned.context->device;
    if (buffer->native)
        device->ops->destroy_buffer(device, buffer->native);
    smd_disown(&buffer->owned);
}

static smd_buffer *create_buffer(smd_context *context, smd_buffer_use use, const void *data, size_t size)
{
    if (size == 0 || size > INT32_MAX) {
        smd_fail(&context->host, "a buffer has from 1 byte to 2 GiB, not %zu bytes", size);
        return NULL;
    }
    smd_buffer *buffer = smd_own(context, sizeof *buffer, destroy_buffer);
    if (!buffer)
        return NULL;
    buffer->use = use;
    buffer->size = size;
    buffer->native = context->device->ops->create_buffer(context->device, buffer);
    void *zeros = data ? NULL : smd_alloc(&context->host, size, 1);
    bool filled = buffer->native && (data || zeros) && smd_buffer_write(buffer, 0, data ? data : zeros, size);
    smd_free(&context->host, zeros);
    if (filled)
        return buffer;
    smd_buffer_destroy(buffer);
    return NULL;
}

smd_buffer *smd_buffer_create(smd_context *context, const void *data, size_t size)
{
    return create_buffer(context, SMD_USE_STORAGE, data, size);
}

smd_buffer *smd_buffer_create_part(smd_context *context, smd_buffer_use use, const void *data, size_t size)
{
    smd_buffer *buffer = create_buffer(context, use, data, size);
    if (buffer)
        smd_adopt(&buffer->owned);
    return buffer;
}

static bool check_range(smd_buffer *buffer, size_t offset, size_t size)
{
    return (offset <= buffer->size && size <= buffer->size - offset) ||
           smd_fail(&buffer->owned.context->host, "%zu bytes at %zu lie outside a buffer of %zu", size,
                    offset, buffer->size);
}

bool smd_buffer_write(smd_buffer *buffer, size_t offset, const void *data, size_t size)
{
    smd_device *device = buffer->owned.context->device;
    return check_range(buffer, offset, size) &&
           (!size || device->ops->write_buffer(device, buffer, offset, data, size));
}

bool smd_buffer_read(smd_buffer *buffer, size_t offset, void *data, size_t size)
{
    smd_device *device = buffer->owned.context->device;
    return check_range(buffer, offset, size) &&
           (!size || device->ops->read_buffer(device, buffer, offset, data, size));
}

/* ---- Targets ---- */

static void destroy_target(void *target)
{
    smd_target_destroy(target);
}

void smd_target_destroy(smd_target *target)
{
    if (!target)
        return;
    smd_device *device = target->owned.context->device;
    if (target->native)
        device->ops->destroy_target(device, target->native);
    for (size_t i = 0; i < SMD_MAX_COLORS; i++)
        if (target->colors[i])
            destroy_texture(target->colors[i]);
    if (target->depth)
        destroy_texture(target->depth);
    smd_disown(&target->owned);
}

static bool attach(smd_target *target, smd_format format, smd_texture **texture)
{
    smd_texture_desc desc = {
        .format = format,
        .width = target->width,
        .height = target->height,
        .sampling = {.filter = SMAP_FILTER_BILINEAR, .wrap_u = SMAP_WRAP_CLAMP, .wrap_v = SMAP_WRAP_CLAMP},
    };
    *texture = create_texture(target->owned.context, desc, target);
    if (*texture)
        smd_adopt(&(*texture)->owned);
    return *texture != NULL;
}

static bool describe_formats(smd_host *host, const smd_target_desc *desc, smd_formats *formats)
{
    *formats = (smd_formats){.color_count = desc->no_color ? 0 : smd_max(desc->color_count, 1),
                             .depth = desc->depth};
    if (formats->color_count > SMD_MAX_COLORS || (unsigned)desc->depth > SMD_DEPTH_NONE ||
        (desc->no_color && desc->depth == SMD_DEPTH_NONE))
        return smd_fail(host, "a target has up to %d colours, a depth buffer, or both", SMD_MAX_COLORS);
    for (uint32_t i = 0; i < formats->color_count; i++) {
        if (smd_format_is_depth(desc->colors[i]))
            return smd_fail(host, "colour %u of a target has a depth format", i);
        formats->colors[i] = desc->colors[i];
    }
    return true;
}

smd_target *smd_target_create(smd_context *context, const smd_target_desc *desc)
{
    smd_formats formats;
    if (!describe_formats(&context->host, desc, &formats))
        return NULL;
    smd_target *target = smd_own(context, sizeof *target, destroy_target);
    if (!target)
        return NULL;
    target->width = desc->width;
    target->height = desc->height;
    target->formats = smd_table_intern(&context->host, &context->formats, &formats, sizeof formats);
    bool ok = target->formats != NULL;
    for (uint32_t i = 0; ok && i < formats.color_count; i++)
        ok = attach(target, formats.colors[i], &target->colors[i]);
    if (ok && formats.depth != SMD_DEPTH_NONE)
        ok = attach(target, formats.depth == SMD_DEPTH_ONLY ? SMD_FORMAT_DEPTH : SMD_FORMAT_DEPTH_STENCIL,
                    &target->depth);
    if (ok)
        target->native = context->device->ops->create_target(context->device, target);
    if (target->native)
        return target;
    smd_target_destroy(target);
    return NULL;
}

smd_texture *smd_target_color(const smd_target *target, uint32_t index)
{
    return index < SMD_MAX_COLORS ? target->colors[index] : NULL;
}

smd_texture *smd_target_depth(const smd_target *target)
{
    return target->depth;
}
