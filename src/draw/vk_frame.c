/* Plays a script on Vulkan. */
#include "draw/vk_device.h"

enum { SETS_PER_POOL = 256, DESCRIPTORS_PER_SET = 8 };

typedef struct player {
    smd_vk *vk;
    smd_vk_frame *frame;
    const smd_script *script;
    VkCommandBuffer commands;
    const smd_target *target; /* whose render pass is open */
} player;

static const smd_vk_object *object_of(const void *native)
{
    return native;
}

/* ---- Descriptors ---- */

static bool add_pool(smd_vk *vk, smd_vk_frame *frame)
{
    enum { COUNT = SETS_PER_POOL * DESCRIPTORS_PER_SET };
    static const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, COUNT}, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, COUNT},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, COUNT}, {VK_DESCRIPTOR_TYPE_SAMPLER, COUNT},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, COUNT},         {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, COUNT}};
    VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = SETS_PER_POOL,
                                       .poolSizeCount = SMD_COUNT(sizes),
                                       .pPoolSizes = sizes};
    if (!SMD_RESERVE(vk->device.host, frame->pools, 1) ||
        !SMD_VK_CREATE(vk, DescriptorPool, &info, &frame->pools.items[frame->pools.count],
                       "making a descriptor pool"))
        return false;
    frame->pools.count++;
    return true;
}

static bool allocate_sets(const player *p, const smd_vk_program *program, VkDescriptorSet *sets)
{
    smd_vk *vk = p->vk;
    for (smd_vk_frame *frame = p->frame;; frame->pool++) {
        bool is_new = frame->pool == frame->pools.count;
        if (is_new && !add_pool(vk, frame))
            return false;
        VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorPool = frame->pools.items[frame->pool],
                                            .descriptorSetCount = program->set_count,
                                            .pSetLayouts = program->set_layouts};
        VkResult result = vk->AllocateDescriptorSets(vk->handle, &info, sets);
        if (is_new || (result != VK_ERROR_OUT_OF_POOL_MEMORY && result != VK_ERROR_FRAGMENTED_POOL))
            return smd_vk_check(vk, result, "allocating descriptors");
    }
}

static void write_sets(const player *p, const smd_command *command, const VkDescriptorSet *sets)
{
    const smd_program *program = command->pipeline->key.program;
    const smd_vk_program *native = program->native;
    VkWriteDescriptorSet writes[SMD_MAX_BLOCKS + SMD_MAX_SLOTS];
    VkDescriptorBufferInfo buffers[SMD_COUNT(writes)];
    VkDescriptorImageInfo images[SMD_MAX_SLOTS];
    uint32_t count = 0;
    for (; count < program->slot_count; count++) {
        const smd_slot *slot = &program->slots[count];
        const smd_binding *binding = &p->script->bindings.items[command->bindings + count];
        const smd_vk_object *texture = binding->texture ? binding->texture->native : NULL;
        buffers[count] = (VkDescriptorBufferInfo){
            binding->buffer ? object_of(binding->buffer->native)->buffer : VK_NULL_HANDLE, 0, VK_WHOLE_SIZE};
        images[count] = (VkDescriptorImageInfo){
            binding->sampler ? object_of(binding->sampler)->sampler : VK_NULL_HANDLE,
            texture ? texture->view : VK_NULL_HANDLE, texture ? texture->layout : VK_IMAGE_LAYOUT_UNDEFINED};
        writes[count] = (VkWriteDescriptorSet){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                               NULL,
                                               sets[slot->set],
                                               slot->binding,
                                               slot->element,
                                               1,
                                               smd_vk_slot_type(slot),
                                               &images[count],
                                               &buffers[count],
                                               NULL};
    }
    for (uint32_t i = 0; i < program->block_count; i++) {
        const smd_block *block = &program->blocks[i];
        if (block->kind != SMD_BLOCK_UNIFORM)
            continue;
        buffers[count] = (VkDescriptorBufferInfo){
            p->frame->data->buffer,
            native->static_mask >> i & 1 ? p->script->offsets.items[command->offsets + i] : 0, block->size};
        writes[count] = (VkWriteDescriptorSet){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                               NULL,
                                               sets[block->set],
                                               block->binding,
                                               0,
                                               1,
                                               smd_vk_block_type(native, i),
                                               NULL,
                                               &buffers[count],
                                               NULL};
        count++;
    }
    p->vk->UpdateDescriptorSets(p->vk->handle, count, writes, 0, NULL);
}

static bool make_sets(const player *p, const smd_command *command, const smd_vk_program *native)
{
    smd_vk *vk = p->vk;
    if (!SMD_RESERVE(vk->device.host, vk->sets, native->set_count) ||
        !allocate_sets(p, native, vk->sets.items + vk->sets.count))
        return false;
    write_sets(p, command, vk->sets.items + vk->sets.count);
    vk->first_sets.items[command->bindings] = (uint32_t)vk->sets.count;
    vk->sets.count += native->set_count;
    return true;
}

/* Commands with the same bindings share their sets, and differ only in dynamic offsets. */
static inline bool bind_resources(const player *p, const smd_command *command, VkPipelineBindPoint point,
                                  uint32_t dynamic[SMD_MAX_BLOCKS])
{
    smd_vk *vk = p->vk;
    const smd_program *program = command->pipeline->key.program;
    const smd_vk_program *native = program->native;
    const uint32_t *offsets = p->script->offsets.items + command->offsets;
    if (native->push_block != SMAP_NONE) {
        const smd_block *block = &program->blocks[native->push_block];
        vk->CmdPushConstants(p->commands, native->layout, smd_vk_stages(block->stage_mask), 0, block->size,
                             p->script->data + offsets[native->push_block]);
    }
    if (!native->set_count)
        return true;
    if ((native->static_mask || vk->first_sets.items[command->bindings] == SMAP_NONE) &&
        !make_sets(p, command, native))
        return false;
    for (uint32_t i = 0; i < native->dynamic_count; i++)
        dynamic[i] = offsets[native->dynamic_blocks[i]];
    vk->CmdBindDescriptorSets(p->commands, point, native->layout, 0, native->set_count,
                              vk->sets.items + vk->first_sets.items[command->bindings], native->dynamic_count,
                              dynamic);
    return true;
}

/* ---- Segments ---- */

static void bind_vertices(const player *p, const smd_command *command)
{
    for (smd_stream stream = 0; command->pipeline->stream_mask >> stream; stream++) {
        if (!(command->pipeline->stream_mask >> stream & 1))
            continue;
        const smd_vk_object *buffer =
            stream <= SMD_STREAM_INSTANCES ? command->mesh->streams[stream]->native : p->frame->data;
        p->vk->CmdBindVertexBuffers(p->commands, stream, 1, &buffer->buffer,
                                    &(VkDeviceSize){smd_stream_offset(p->script, command, stream)});
    }
    if (command->indices->buffer)
        p->vk->CmdBindIndexBuffer(p->commands, object_of(command->indices->buffer->native)->buffer, 0,
                                  VK_INDEX_TYPE_UINT32);
}

static void switch_target(player *p, const smd_target *target)
{
    if (p->target && p->target != target)
        p->vk->CmdEndRenderPass(p->commands);
    if (target && p->target != target) {
        const smd_vk_object *native = target->native;
        VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = native->render_pass,
                                      .framebuffer = native->framebuffer,
                                      .renderArea.extent = {target->width, target->height}};
        p->vk->CmdBeginRenderPass(p->commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    }
    p->target = target;
}

static void begin_segment(const player *p, const smd_segment *segment)
{
    const smd_vk *vk = p->vk;
    const smd_target *target = segment->target;
    smd_rect view = segment->viewport;
    VkClearRect area = {{{segment->scissor.x, segment->scissor.y},
                         {(uint32_t)segment->scissor.width, (uint32_t)segment->scissor.height}},
                        0,
                        1};
    vk->CmdSetViewport(
        p->commands, 0, 1,
        &(VkViewport){(float)view.x, (float)view.y, (float)view.width, (float)view.height, 0, 1});
    vk->CmdSetScissor(p->commands, 0, 1, &area.rect);
    vk->CmdSetBlendConstants(p->commands, segment->blend_color);

    VkClearAttachment clears[SMD_MAX_COLORS + 1];
    uint32_t count = 0;
    for (; segment->clear_color && count < target->formats->color_count; count++) {
        clears[count] =
            (VkClearAttachment){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .colorAttachment = count};
        if (target->formats->colors[count] == SMD_FORMAT_R32UI)
            clears[count].clearValue.color.uint32[0] = smd_clear_integer(segment);
        else
            memcpy(clears[count].clearValue.color.float32, segment->color, sizeof segment->color);
    }
    if (segment->clear_depth)
        clears[count++] = (VkClearAttachment){.aspectMask = object_of(target->depth->native)->aspects,
                                              .clearValue.depthStencil = {1, 0}};
    if (count)
        vk->CmdClearAttachments(p->commands, count, clears, 1, &area);
}

static inline void draw(const player *p, const smd_command *command)
{
    if (command->indices->buffer)
        p->vk->CmdDrawIndexed(p->commands, command->indices->count, command->instance_count, 0, 0, 0);
    else
        p->vk->CmdDraw(p->commands, command->indices->count, command->instance_count, 0, 0);
}

static void draw_repeats(const player *p, const smd_command *command, uint32_t dynamic[SMD_MAX_BLOCKS])
{
    const smd_vk *vk = p->vk;
    const smd_vk_program *native = command->pipeline->key.program->native;
    const VkDescriptorSet *sets = vk->sets.items + vk->first_sets.items[command->bindings];
    uint32_t moving = 0;
    while (native->dynamic_blocks[moving] != command->repeat_block)
        moving++;
    for (uint32_t left = command->repeats; left; left--) {
        dynamic[moving] += command->repeat_stride;
        vk->CmdBindDescriptorSets(p->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, native->layout, 0,
                                  native->set_count, sets, native->dynamic_count, dynamic);
        draw(p, command);
    }
}

static bool play_draws(const player *p, const smd_segment *segment)
{
    const smd_vk *vk = p->vk;
    const smd_command *last = NULL;
    uint32_t dynamic[SMD_MAX_BLOCKS] = {0};
    begin_segment(p, segment);
    for (size_t i = 0; i < segment->command_count; i++) {
        const smd_command *command = &p->script->commands.items[segment->first_command + i];
        bool same_pipeline = last && last->pipeline == command->pipeline;
        if (!same_pipeline)
            vk->CmdBindPipeline(p->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                object_of(command->pipeline->native)->pipeline);
        if (!same_pipeline || !smd_same_geometry(p->script, last, command))
            bind_vertices(p, command);
        if (!bind_resources(p, command, VK_PIPELINE_BIND_POINT_GRAPHICS, dynamic))
            return false;
        draw(p, command);
        if (command->repeats)
            draw_repeats(p, command, dynamic);
        last = command;
    }
    return true;
}

static bool play_dispatches(const player *p, const smd_segment *segment)
{
    smd_vk *vk = p->vk;
    const uint32_t *most = vk->properties.limits.maxComputeWorkGroupCount;
    smd_vk_barrier(vk, p->commands);
    for (size_t i = 0; i < segment->command_count; i++) {
        const smd_command *command = &p->script->commands.items[segment->first_command + i];
        if (command->groups[0] > most[0] || command->groups[1] > most[1] || command->groups[2] > most[2])
            return smd_fail(vk->device.host, "a dispatch has at most %ux%ux%u groups", most[0], most[1],
                            most[2]);
        vk->CmdBindPipeline(p->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                            object_of(command->pipeline->native)->pipeline);
        if (!bind_resources(p, command, VK_PIPELINE_BIND_POINT_COMPUTE, (uint32_t[SMD_MAX_BLOCKS]){0}))
            return false;
        vk->CmdDispatch(p->commands, command->groups[0], command->groups[1], command->groups[2]);
        smd_vk_barrier(vk, p->commands);
    }
    return true;
}

/* ---- Frames ---- */

static void present(const player *p)
{
    const smd_window *window = p->script->window;
    const smd_target *target = p->script->back_buffer;
    const smd_vk_object *from = target->colors[0]->native;
    smd_vk_object to = {.aspects = VK_IMAGE_ASPECT_COLOR_BIT};
    memcpy(&to.image, &window->vk_image, sizeof window->vk_image);
    int32_t height = (int32_t)window->height, top = p->script->bottom_up ? height : 0;
    VkImageBlit blit = {.srcSubresource = {to.aspects, 0, 0, 1},
                        .srcOffsets[1] = {(int32_t)target->width, (int32_t)target->height, 1},
                        .dstSubresource = {to.aspects, 0, 0, 1},
                        .dstOffsets = {{0, top, 0}, {(int32_t)window->width, height - top, 1}}};
    bool can_filter = p->vk->device.filterable_mask >> target->formats->colors[0] & 1;
    smd_vk_transition(p->vk, p->commands, from, from->layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    smd_vk_transition(p->vk, p->commands, &to, VK_IMAGE_LAYOUT_UNDEFINED,
                      VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    p->vk->CmdBlitImage(p->commands, from->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.image,
                        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &blit,
                        can_filter ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
    smd_vk_transition(p->vk, p->commands, from, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, from->layout);
    smd_vk_transition(p->vk, p->commands, &to, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                      window->vk_layout ? (VkImageLayout)window->vk_layout : VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

static bool play(smd_device *device, const smd_script *script)
{
    smd_vk *vk = (smd_vk *)device;
    player p = {vk, &vk->frames[vk->frame], script,
                script->command_buffer ? script->command_buffer : vk->commands, NULL};
    if (script->window && !script->window->vk_image)
        return smd_fail(device->host, "the window has no Vulkan image");
    vk->sets.count = 0;
    if (!SMD_RESERVE(device->host, vk->first_sets, script->bindings.count) ||
        (!script->command_buffer && !smd_vk_begin(vk)))
        return false;
    for (size_t i = 0; i < script->bindings.count; i++)
        vk->first_sets.items[i] = SMAP_NONE;
    vk->frames_outlive_calls |= script->command_buffer != NULL;

    bool ok = true;
    for (size_t i = 0; ok && i < script->segments.count; i++) {
        const smd_segment *segment = &script->segments.items[i];
        switch_target(&p, segment->target);
        ok = segment->target ? play_draws(&p, segment) : play_dispatches(&p, segment);
    }
    switch_target(&p, NULL);
    if (ok && script->window)
        present(&p);
    return (script->command_buffer || smd_vk_finish(vk)) && ok;
}

static void give_data(const smd_vk_frame *frame, smd_script *script)
{
    script->data = frame->data ? frame->data->mapped : NULL;
    script->data_capacity = frame->data_capacity;
}

static void begin_frame(smd_device *device, smd_script *script)
{
    smd_vk *vk = (smd_vk *)device;
    vk->frame = (vk->frame + 1) % vk->frame_count;
    smd_vk_frame *frame = &vk->frames[vk->frame];
    smd_vk_release(vk, frame->retired);
    frame->retired = NULL;
    for (size_t i = 0; i < frame->pools.count; i++)
        vk->ResetDescriptorPool(vk->handle, frame->pools.items[i], 0);
    frame->pool = 0;
    give_data(frame, script);
}

static bool grow_data(smd_device *device, smd_script *script, size_t capacity)
{
    smd_vk *vk = (smd_vk *)device;
    smd_vk_frame *frame = &vk->frames[vk->frame];
    smd_vk_object *grown = smd_vk_mapped_buffer(
        vk, capacity, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    if (!grown)
        return false;
    if (script->data_size)
        memcpy(grown->mapped, script->data, script->data_size);
    smd_vk_release(vk, frame->data);
    frame->data = grown;
    frame->data_capacity = capacity;
    give_data(frame, script);
    return true;
}

void smd_vk_add_frame_ops(smd_device_ops *ops)
{
    ops->begin_frame = begin_frame;
    ops->grow_data = grow_data;
    ops->play = play;
}
