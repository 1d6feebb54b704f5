/* Vulkan's textures, buffers, targets and samplers. */
#include "draw/vk_device.h"

/* ---- Objects and their memory ---- */

void smd_vk_release(smd_vk *vk, smd_vk_object *object)
{
    for (smd_vk_object *next; object; object = next) {
        next = object->next;
        vk->DestroyPipeline(vk->handle, object->pipeline, NULL);
        vk->DestroyFramebuffer(vk->handle, object->framebuffer, NULL);
        vk->DestroySampler(vk->handle, object->sampler, NULL);
        vk->DestroyImageView(vk->handle, object->view, NULL);
        vk->DestroyImageView(vk->handle, object->attachment_view, NULL);
        vk->DestroyImage(vk->handle, object->image, NULL);
        vk->DestroyBuffer(vk->handle, object->buffer, NULL);
        vk->allocation_count -= object->memory != VK_NULL_HANDLE;
        vk->FreeMemory(vk->handle, object->memory, NULL);
        smd_free(vk->device.host, object);
    }
}

void smd_vk_retire(smd_device *device, void *native)
{
    smd_vk *vk = (smd_vk *)device;
    smd_vk_object *object = native;
    if (!vk->frames_outlive_calls) {
        smd_vk_release(vk, object);
        return;
    }
    object->next = vk->frames[vk->frame].retired;
    vk->frames[vk->frame].retired = object;
}

static smd_vk_object *keep_if(smd_vk *vk, smd_vk_object *object, bool ok)
{
    if (!ok)
        smd_vk_release(vk, object);
    return ok ? object : NULL;
}

static bool allocate(smd_vk *vk, smd_vk_object *object, VkMemoryRequirements needs, bool mapped)
{
    /* The frame's data is read back as it is built, which is slow in memory that the host does not cache. */
    const VkMemoryPropertyFlags host =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags choices[2][2] = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                                                 {host | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, host}};
    uint32_t most = vk->properties.limits.maxMemoryAllocationCount;
    if (vk->allocation_count >= most)
        return smd_fail(vk->device.host, "this device allows only %u textures and buffers", most);
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (int choice = 0; choice < 2 && result != VK_SUCCESS; choice++)
        for (uint32_t type = 0; type < vk->memory.memoryTypeCount && result != VK_SUCCESS; type++) {
            VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                         .allocationSize = needs.size,
                                         .memoryTypeIndex = type};
            VkMemoryPropertyFlags wanted = choices[mapped][choice];
            if (needs.memoryTypeBits >> type & 1 &&
                (vk->memory.memoryTypes[type].propertyFlags & wanted) == wanted)
                result = vk->AllocateMemory(vk->handle, &info, NULL, &object->memory);
        }
    vk->allocation_count += result == VK_SUCCESS;
    if (result != VK_SUCCESS)
        object->memory = VK_NULL_HANDLE;
    else if (mapped)
        result = vk->MapMemory(vk->handle, object->memory, 0, VK_WHOLE_SIZE, 0, (void **)&object->mapped);
    return smd_vk_check(vk, result, "allocating memory");
}

/* ---- Buffers ---- */

static smd_vk_object *new_buffer(smd_vk *vk, size_t size, VkBufferUsageFlags usage, bool mapped)
{
    smd_vk_object *object = smd_alloc(vk->device.host, 1, sizeof *object);
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkMemoryRequirements needs;
    if (!object || !SMD_VK_CREATE(vk, Buffer, &info, &object->buffer, "making a buffer"))
        return keep_if(vk, object, false);
    vk->GetBufferMemoryRequirements(vk->handle, object->buffer, &needs);
    return keep_if(vk, object,
                   allocate(vk, object, needs, mapped) &&
                       smd_vk_check(vk, vk->BindBufferMemory(vk->handle, object->buffer, object->memory, 0),
                                    "binding memory"));
}

smd_vk_object *smd_vk_mapped_buffer(smd_vk *vk, size_t size, VkBufferUsageFlags usage)
{
    return new_buffer(vk, size, usage, true);
}

/* Starts commands that move bytes through a new buffer, which holds `data` if there is any. */
static smd_vk_object *begin_transfer(smd_vk *vk, const void *data, size_t size)
{
    smd_vk_object *staging = smd_vk_mapped_buffer(vk, size, 0);
    if (staging && data)
        memcpy(staging->mapped, data, size);
    return keep_if(vk, staging, staging && smd_vk_begin(vk));
}

/* Runs them, and copies the buffer's bytes to `data` if there is any. */
static bool finish_transfer(smd_vk *vk, smd_vk_object *staging, void *data, size_t size)
{
    bool ok = smd_vk_finish(vk);
    if (ok && data)
        memcpy(data, staging->mapped, size);
    smd_vk_release(vk, staging);
    return ok;
}

static void *create_buffer(smd_device *device, const smd_buffer *buffer)
{
    static const VkBufferUsageFlags usages[] = {[SMD_USE_STORAGE] = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                                [SMD_USE_VERTICES] = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                                                [SMD_USE_INDICES] = VK_BUFFER_USAGE_INDEX_BUFFER_BIT};
    smd_vk *vk = (smd_vk *)device;
    uint32_t most = vk->properties.limits.maxStorageBufferRange;
    if (buffer->use == SMD_USE_STORAGE && buffer->size > most) {
        smd_fail(device->host, "this device's buffers have at most %u bytes", most);
        return NULL;
    }
    return new_buffer(vk, buffer->size, usages[buffer->use], false);
}

static bool write_buffer(smd_device *device, const smd_buffer *buffer, size_t offset, const void *data,
                         size_t size)
{
    smd_vk *vk = (smd_vk *)device;
    smd_vk_object *staging = begin_transfer(vk, data, size);
    if (staging)
        vk->CmdCopyBuffer(vk->commands, staging->buffer, ((smd_vk_object *)buffer->native)->buffer, 1,
                          &(VkBufferCopy){0, offset, size});
    return staging && finish_transfer(vk, staging, NULL, 0);
}

static bool read_buffer(smd_device *device, const smd_buffer *buffer, size_t offset, void *data, size_t size)
{
    smd_vk *vk = (smd_vk *)device;
    smd_vk_object *staging = begin_transfer(vk, NULL, size);
    if (staging)
        vk->CmdCopyBuffer(vk->commands, ((smd_vk_object *)buffer->native)->buffer, staging->buffer, 1,
                          &(VkBufferCopy){offset, 0, size});
    return staging && finish_transfer(vk, staging, data, size);
}

/* ---- Textures ---- */

static bool create_image(smd_vk *vk, const smd_texture *texture, smd_vk_object *object)
{
    const smd_texture_desc *desc = &texture->desc;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = desc->dimension == SMAP_DIMENSION_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = desc->dimension == SMAP_DIMENSION_1D   ? VK_IMAGE_TYPE_1D
                     : desc->dimension == SMAP_DIMENSION_3D ? VK_IMAGE_TYPE_3D
                                                            : VK_IMAGE_TYPE_2D,
        .format = vk->formats[desc->format],
        .extent = {desc->width, desc->height, texture->depth},
        .mipLevels = texture->level_count,
        .arrayLayers = texture->layer_count,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT | (desc->writable ? VK_IMAGE_USAGE_STORAGE_BIT : 0),
    };
    if (texture->target)
        info.usage |= smd_format_is_depth(desc->format) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                        : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    /* Every device has the features that the colour formats need. */
    if (smd_format_is_depth(desc->format) &&
        !smd_vk_format_has(vk, info.format,
                           VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT |
                               (texture->target ? VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT : 0)))
        return smd_fail(vk->device.host, "this device lacks the depth format of that texture or target");
    if (!SMD_VK_CREATE(vk, Image, &info, &object->image, "making a texture"))
        return false;
    VkMemoryRequirements needs;
    vk->GetImageMemoryRequirements(vk->handle, object->image, &needs);
    return allocate(vk, object, needs, false) &&
           smd_vk_check(vk, vk->BindImageMemory(vk->handle, object->image, object->memory, 0),
                        "binding memory");
}

static bool create_view(smd_vk *vk, const smd_texture *texture, VkImage image, VkImageAspectFlags aspects,
                        VkImageView *view)
{
    static const VkImageViewType types[] = {[SMAP_DIMENSION_1D] = VK_IMAGE_VIEW_TYPE_1D,
                                            [SMAP_DIMENSION_2D] = VK_IMAGE_VIEW_TYPE_2D,
                                            [SMAP_DIMENSION_3D] = VK_IMAGE_VIEW_TYPE_3D,
                                            [SMAP_DIMENSION_CUBE] = VK_IMAGE_VIEW_TYPE_CUBE};
    const smd_texture_desc *desc = &texture->desc;
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image,
        .viewType = desc->dimension == SMAP_DIMENSION_2D && desc->layers ? VK_IMAGE_VIEW_TYPE_2D_ARRAY
                                                                         : types[desc->dimension],
        .format = vk->formats[desc->format],
        .subresourceRange = {aspects, 0, texture->level_count, 0, texture->layer_count},
    };
    return SMD_VK_CREATE(vk, ImageView, &info, view, "making a texture's view");
}

static VkBufferImageCopy first_level(const smd_texture *texture, const smd_vk_object *object)
{
    return (VkBufferImageCopy){.imageSubresource = {object->aspects, 0, 0, texture->layer_count},
                               .imageExtent = {texture->desc.width, texture->desc.height, texture->depth}};
}

static VkOffset3D level_end(const smd_texture *texture, uint32_t level)
{
    return (VkOffset3D){(int32_t)smd_max(texture->desc.width >> level, 1),
                        (int32_t)smd_max(texture->desc.height >> level, 1),
                        (int32_t)smd_max(texture->depth >> level, 1)};
}

/* Copies the pixels in and makes the mipmaps. With no pixels it clears, as a target starts. */
static bool fill_image(smd_vk *vk, const smd_texture *texture, const smd_vk_object *object,
                       const void *pixels)
{
    const VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
    VkImageSubresourceRange all = {object->aspects, 0, texture->level_count, 0, texture->layer_count};
    VkBufferImageCopy copy = first_level(texture, object);
    smd_vk_object *staging = pixels ? begin_transfer(vk, pixels, texture->size) : NULL;
    if (pixels ? !staging : !smd_vk_begin(vk))
        return false;
    smd_vk_transition(vk, vk->commands, object, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    if (staging)
        vk->CmdCopyBufferToImage(vk->commands, staging->buffer, object->image, layout, 1, &copy);
    else if (smd_format_is_depth(texture->desc.format))
        vk->CmdClearDepthStencilImage(vk->commands, object->image, layout, &(VkClearDepthStencilValue){1, 0},
                                      1, &all);
    else
        vk->CmdClearColorImage(vk->commands, object->image, layout, &(VkClearColorValue){{0}}, 1, &all);
    for (uint32_t level = 1; level < texture->level_count; level++) {
        VkImageBlit blit = {.srcSubresource = {object->aspects, level - 1, 0, texture->layer_count},
                            .srcOffsets[1] = level_end(texture, level - 1),
                            .dstSubresource = {object->aspects, level, 0, texture->layer_count},
                            .dstOffsets[1] = level_end(texture, level)};
        smd_vk_barrier(vk, vk->commands);
        vk->CmdBlitImage(vk->commands, object->image, layout, object->image, layout, 1, &blit,
                         VK_FILTER_LINEAR);
    }
    smd_vk_transition(vk, vk->commands, object, layout, object->layout);
    return finish_transfer(vk, staging, NULL, 0);
}

static void *create_texture(smd_device *device, const smd_texture *texture, const void *pixels)
{
    smd_vk *vk = (smd_vk *)device;
    smd_vk_object *object = smd_alloc(device->host, 1, sizeof *object);
    if (!object)
        return NULL;
    VkImageAspectFlags sampled =
        smd_format_is_depth(texture->desc.format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    object->aspects =
        sampled | (texture->desc.format == SMD_FORMAT_DEPTH_STENCIL ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
    object->layout =
        texture->desc.writable ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    return keep_if(vk, object,
                   create_image(vk, texture, object) &&
                       create_view(vk, texture, object->image, sampled, &object->view) &&
                       (!texture->target ||
                        create_view(vk, texture, object->image, object->aspects, &object->attachment_view)) &&
                       fill_image(vk, texture, object, pixels));
}

static bool read_texture(smd_device *device, const smd_texture *texture, void *pixels)
{
    smd_vk *vk = (smd_vk *)device;
    const smd_vk_object *object = texture->native;
    VkBufferImageCopy copy = first_level(texture, object);
    smd_vk_object *staging = begin_transfer(vk, NULL, texture->size);
    if (!staging)
        return false;
    smd_vk_transition(vk, vk->commands, object, object->layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vk->CmdCopyImageToBuffer(vk->commands, object->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                             staging->buffer, 1, &copy);
    smd_vk_transition(vk, vk->commands, object, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, object->layout);
    return finish_transfer(vk, staging, pixels, texture->size);
}

/* ---- Targets ---- */

static bool create_render_pass(smd_vk *vk, const smd_formats *formats, VkRenderPass *pass)
{
    VkAttachmentDescription attachments[SMD_MAX_COLORS + 1];
    VkAttachmentReference references[SMD_MAX_COLORS + 1];
    uint32_t count = formats->color_count + (formats->depth != SMD_DEPTH_NONE);
    for (uint32_t i = 0; i < count; i++) {
        bool is_color = i < formats->color_count;
        smd_format format = is_color                           ? formats->colors[i]
                            : formats->depth == SMD_DEPTH_ONLY ? SMD_FORMAT_DEPTH
                                                               : SMD_FORMAT_DEPTH_STENCIL;
        attachments[i] =
            (VkAttachmentDescription){.format = vk->formats[format],
                                      .samples = VK_SAMPLE_COUNT_1_BIT, /* zeros load and store */
                                      .initialLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                      .finalLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
        references[i] =
            (VkAttachmentReference){i, is_color ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                                : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    }
    VkSubpassDescription subpass = {
        .colorAttachmentCount = formats->color_count,
        .pColorAttachments = references,
        .pDepthStencilAttachment = count > formats->color_count ? &references[formats->color_count] : NULL};
    const VkPipelineStageFlags inside = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                               outside = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkAccessFlags write = VK_ACCESS_MEMORY_WRITE_BIT, any = write | VK_ACCESS_MEMORY_READ_BIT;
    VkSubpassDependency dependencies[] = {{VK_SUBPASS_EXTERNAL, 0, outside, inside, write, any, 0},
                                          {0, VK_SUBPASS_EXTERNAL, inside, outside, write, any, 0}};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = count,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = SMD_COUNT(dependencies),
                                   .pDependencies = dependencies};
    return SMD_VK_CREATE(vk, RenderPass, &info, pass, "making a render pass");
}

VkRenderPass smd_vk_render_pass(smd_vk *vk, const smd_formats *formats)
{
    smap_hash key = smd_hash(formats, sizeof *formats);
    VkRenderPass *pass = smd_table_find(&vk->render_passes, key);
    if (!pass) {
        pass = smd_alloc(vk->device.host, 1, sizeof *pass);
        if (!pass || !smd_table_add(vk->device.host, &vk->render_passes, key, pass)) {
            smd_free(vk->device.host, pass);
            return VK_NULL_HANDLE;
        }
    }
    return *pass || create_render_pass(vk, formats, pass) ? *pass : VK_NULL_HANDLE;
}

static void *create_target(smd_device *device, const smd_target *target)
{
    smd_vk *vk = (smd_vk *)device;
    smd_vk_object *object = smd_alloc(device->host, 1, sizeof *object);
    if (!object)
        return NULL;
    VkImageView views[SMD_MAX_COLORS + 1];
    uint32_t count = 0;
    for (; count < target->formats->color_count; count++)
        views[count] = ((smd_vk_object *)target->colors[count]->native)->attachment_view;
    if (target->depth)
        views[count++] = ((smd_vk_object *)target->depth->native)->attachment_view;
    object->render_pass = smd_vk_render_pass(vk, target->formats);
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = object->render_pass,
                                    .attachmentCount = count,
                                    .pAttachments = views,
                                    .width = target->width,
                                    .height = target->height,
                                    .layers = 1};
    return keep_if(vk, object,
                   object->render_pass &&
                       SMD_VK_CREATE(vk, Framebuffer, &info, &object->framebuffer, "making a target"));
}

/* ---- Samplers ---- */

static void *create_sampler(smd_device *device, smap_sampling sampling)
{
    static const VkSamplerAddressMode wraps[] = {[SMAP_WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                 [SMAP_WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                                 [SMAP_WRAP_MIRROR] =
                                                     VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    smd_vk *vk = (smd_vk *)device;
    smd_vk_object *object = smd_alloc(device->host, 1, sizeof *object);
    VkFilter filter = sampling.filter == SMAP_FILTER_POINT ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .mipmapMode = sampling.filter == SMAP_FILTER_TRILINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                               : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = wraps[sampling.wrap_u],
        .addressModeV = wraps[sampling.wrap_v],
        .addressModeW = wraps[sampling.wrap_u],
        .compareEnable = sampling.has_compare,
        .compareOp = sampling.has_compare ? (VkCompareOp)sampling.compare : VK_COMPARE_OP_NEVER,
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    return keep_if(vk, object,
                   object && SMD_VK_CREATE(vk, Sampler, &info, &object->sampler, "making a sampler"));
}

void smd_vk_add_resource_ops(smd_device_ops *ops)
{
    ops->create_texture = create_texture;
    ops->read_texture = read_texture;
    ops->create_buffer = create_buffer;
    ops->write_buffer = write_buffer;
    ops->read_buffer = read_buffer;
    ops->create_target = create_target;
    ops->create_sampler = create_sampler;
    ops->destroy_texture = ops->destroy_buffer = ops->destroy_target = ops->destroy_sampler = smd_vk_retire;
}
