/* Vulkan's programs and pipelines. */
#include "draw/vk_device.h"

/* ---- Programs ---- */

VkShaderStageFlags smd_vk_stages(uint32_t stage_mask)
{
    return (stage_mask >> SMAP_STAGE_VS & 1 ? VK_SHADER_STAGE_VERTEX_BIT : 0) |
           (stage_mask >> SMAP_STAGE_PS & 1 ? VK_SHADER_STAGE_FRAGMENT_BIT : 0) |
           (stage_mask >> SMAP_STAGE_CS & 1 ? VK_SHADER_STAGE_COMPUTE_BIT : 0);
}

VkDescriptorType smd_vk_slot_type(const smd_slot *slot)
{
    /* Code may read a combined descriptor as a plain image, so one type serves Texture2D and sampler2D. */
    static const VkDescriptorType types[] = {
        [SMAP_RESOURCE_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        [SMAP_RESOURCE_TEXTURE] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        [SMAP_RESOURCE_STORAGE_TEXTURE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        [SMAP_RESOURCE_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
    };
    return types[slot->kind];
}

VkDescriptorType smd_vk_block_type(const smd_vk_program *program, uint32_t block)
{
    return program->static_mask >> block & 1 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                             : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
}

static bool comes_before(const smd_block *a, const smd_block *b)
{
    return a->set != b->set ? a->set < b->set : a->binding < b->binding;
}

static bool place_blocks(smd_vk *vk, const smd_program *program, smd_vk_program *out)
{
    const VkPhysicalDeviceLimits *limits = &vk->properties.limits;
    out->push_block = SMAP_NONE;
    for (uint32_t i = 0; i < program->block_count; i++) {
        const smd_block *block = &program->blocks[i];
        if (block->size >
            (block->kind == SMD_BLOCK_PUSH ? limits->maxPushConstantsSize : limits->maxUniformBufferRange))
            return smd_report_once(vk->device.host, SMD_ERROR,
                                   "a block of %u bytes is too large for this device", block->size);
        if (block->kind == SMD_BLOCK_PUSH)
            out->push_block = i;
        if (block->kind != SMD_BLOCK_UNIFORM)
            continue;
        out->set_count = smd_max(out->set_count, smd_min(block->set, SMD_VK_MAX_SETS) + 1);
        if (out->dynamic_count == limits->maxDescriptorSetUniformBuffersDynamic) {
            out->static_mask |= 1u << i;
            continue;
        }
        uint32_t at = out->dynamic_count++;
        for (; at > 0 && comes_before(block, &program->blocks[out->dynamic_blocks[at - 1]]); at--)
            out->dynamic_blocks[at] = out->dynamic_blocks[at - 1];
        out->dynamic_blocks[at] = (uint8_t)i;
    }
    for (uint32_t i = 0; i < program->slot_count; i++)
        out->set_count = smd_max(out->set_count, smd_min(program->slots[i].set, SMD_VK_MAX_SETS) + 1);
    uint32_t most = smd_min(limits->maxBoundDescriptorSets, SMD_VK_MAX_SETS);
    return out->set_count <= most ||
           smd_report_once(vk->device.host, SMD_ERROR, "register spaces must be below %u", most);
}

static bool stage_is_within_limits(smd_vk *vk, const smd_program *program, smap_stage stage)
{
    uint32_t counts[SMAP_RESOURCE_SAMPLER + 1] = {0};
    for (const smd_block *block = program->blocks; block < program->blocks + program->block_count; block++)
        counts[SMAP_RESOURCE_UNIFORM_BLOCK] +=
            block->kind == SMD_BLOCK_UNIFORM && block->stage_mask >> stage & 1;
    for (const smd_slot *slot = program->slots; slot < program->slots + program->slot_count; slot++)
        counts[slot->kind] += slot->stage_mask >> stage & 1;
    const VkPhysicalDeviceLimits *limits = &vk->properties.limits;
    const struct {
        const char *name;
        uint32_t count, most;
    } kinds[] = {
        {"uniform blocks", counts[SMAP_RESOURCE_UNIFORM_BLOCK], limits->maxPerStageDescriptorUniformBuffers},
        {"buffers", counts[SMAP_RESOURCE_STORAGE_BUFFER], limits->maxPerStageDescriptorStorageBuffers},
        {"writable textures", counts[SMAP_RESOURCE_STORAGE_TEXTURE],
         limits->maxPerStageDescriptorStorageImages},
        {"textures", counts[SMAP_RESOURCE_TEXTURE], limits->maxPerStageDescriptorSampledImages},
        /* A combined descriptor counts as a sampler too. */
        {"textures and samplers", counts[SMAP_RESOURCE_TEXTURE] + counts[SMAP_RESOURCE_SAMPLER],
         limits->maxPerStageDescriptorSamplers},
    };
    for (size_t i = 0; i < SMD_COUNT(kinds); i++)
        if (kinds[i].count > kinds[i].most)
            return smd_report_once(vk->device.host, SMD_ERROR, "a stage has %u %s, and this device allows %u",
                                   kinds[i].count, kinds[i].name, kinds[i].most);
    return true;
}

/* Past a limit Vulkan gives no error, and what it does is undefined. */
static bool is_within_limits(smd_vk *vk, const smd_program *program)
{
    uint32_t locations = vk->properties.limits.maxVertexInputAttributes;
    for (uint32_t i = 0; i < program->input_count; i++)
        if (program->inputs[i].location >= locations)
            return smd_report_once(vk->device.host, SMD_ERROR,
                                   "this device's vertex input locations are below %u", locations);
    for (smap_stage stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        if (!stage_is_within_limits(vk, program, stage))
            return false;
    return true;
}

static bool group_is_within_limits(smd_vk *vk, const smd_stage_source *compute)
{
    if (!compute->code)
        return true;
    const uint32_t *size = compute->reflection->workgroup_size,
                   *most = vk->properties.limits.maxComputeWorkGroupSize;
    uint32_t most_threads = vk->properties.limits.maxComputeWorkGroupInvocations;
    return (size[0] <= most[0] && size[1] <= most[1] && size[2] <= most[2] &&
            (uint64_t)size[0] * size[1] * size[2] <= most_threads) ||
           smd_report_once(vk->device.host, SMD_ERROR,
                           "this device's numthreads is at most %ux%ux%u, and %u in all", most[0], most[1],
                           most[2], most_threads);
}

static bool create_set_layout(smd_vk *vk, const smd_program *program, smd_vk_program *out, uint32_t set)
{
    VkDescriptorSetLayoutBinding bindings[SMD_MAX_BLOCKS + SMD_MAX_SLOTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < program->block_count; i++) {
        const smd_block *block = &program->blocks[i];
        if (block->kind == SMD_BLOCK_UNIFORM && block->set == set)
            bindings[count++] = (VkDescriptorSetLayoutBinding){block->binding, smd_vk_block_type(out, i), 1,
                                                               smd_vk_stages(block->stage_mask), NULL};
    }
    for (const smd_slot *slot = program->slots; slot < program->slots + program->slot_count; slot++)
        if (slot->set == set && slot->element == 0)
            bindings[count++] =
                (VkDescriptorSetLayoutBinding){slot->binding, smd_vk_slot_type(slot), slot->element_count,
                                               smd_vk_stages(slot->stage_mask), NULL};
    VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = count,
                                            .pBindings = bindings};
    return SMD_VK_CREATE(vk, DescriptorSetLayout, &info, &out->set_layouts[set],
                         "making a descriptor layout");
}

static bool create_layout(smd_vk *vk, const smd_program *program, smd_vk_program *out)
{
    for (uint32_t set = 0; set < out->set_count; set++)
        if (!create_set_layout(vk, program, out, set))
            return false;
    const smd_block *push = out->push_block == SMAP_NONE ? NULL : &program->blocks[out->push_block];
    VkPushConstantRange range = {push ? smd_vk_stages(push->stage_mask) : 0, 0, push ? push->size : 0};
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = out->set_count,
                                       .pSetLayouts = out->set_layouts,
                                       .pushConstantRangeCount = push != NULL,
                                       .pPushConstantRanges = &range};
    return SMD_VK_CREATE(vk, PipelineLayout, &info, &out->layout, "making a pipeline layout");
}

static void destroy_program(smd_device *device, void *native)
{
    smd_vk *vk = (smd_vk *)device;
    smd_vk_program *program = native;
    vk->DestroyPipelineLayout(vk->handle, program->layout, NULL);
    for (uint32_t set = 0; set < SMD_VK_MAX_SETS; set++)
        vk->DestroyDescriptorSetLayout(vk->handle, program->set_layouts[set], NULL);
    for (smap_stage stage = 0; stage < SMAP_STAGE_COUNT; stage++) {
        vk->DestroyShaderModule(vk->handle, program->modules[stage], NULL);
        smd_free(device->host, program->entry_points[stage]);
    }
    smd_free(device->host, program);
}

static void *create_program(smd_device *device, const smd_program *program, const smd_stage_source *stages)
{
    smd_vk *vk = (smd_vk *)device;
    smd_vk_program *out = smd_alloc(device->host, 1, sizeof *out);
    if (!out)
        return NULL;
    bool ok = is_within_limits(vk, program) && group_is_within_limits(vk, &stages[SMAP_STAGE_CS]) &&
              place_blocks(vk, program, out) && create_layout(vk, program, out);
    for (smap_stage stage = 0; ok && stage < SMAP_STAGE_COUNT; stage++) {
        if (!stages[stage].code)
            continue;
        const char *entry_point = stages[stage].reflection->entry_point;
        VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = stages[stage].size,
                                         .pCode = stages[stage].code};
        out->entry_points[stage] = smd_copy(device->host, entry_point, strlen(entry_point) + 1);
        ok = out->entry_points[stage] &&
             SMD_VK_CREATE(vk, ShaderModule, &info, &out->modules[stage], "loading a shader");
    }
    if (ok)
        return out;
    destroy_program(device, out);
    return NULL;
}

/* ---- Pipelines ---- */

static VkFormat input_format(const smd_element *feed, smap_scalar scalar)
{
    static const VkFormat words[3][4] = {
        {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT,
         VK_FORMAT_R32G32B32A32_SFLOAT},
        {VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R32G32B32_SINT, VK_FORMAT_R32G32B32A32_SINT},
        {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32_UINT, VK_FORMAT_R32G32B32A32_UINT},
    };
    static const VkFormat bytes[3] = {VK_FORMAT_R8G8B8A8_USCALED, VK_FORMAT_R8G8B8A8_SINT,
                                      VK_FORMAT_R8G8B8A8_UINT};
    uint32_t kind = smd_min(scalar, SMAP_SCALAR_UINT);
    if (feed->type == SMD_COMPONENT_UNORM8)
        return VK_FORMAT_R8G8B8A8_UNORM;
    return feed->type == SMD_COMPONENT_UINT8 ? bytes[kind] : words[kind][feed->components - 1];
}

typedef struct vertex_input {
    VkVertexInputBindingDescription bindings[SMD_STREAM_COUNT];
    VkVertexInputAttributeDescription attributes[SMD_MAX_INPUTS];
} vertex_input;

static VkPipelineVertexInputStateCreateInfo describe_inputs(const smd_pipeline *pipeline,
                                                            vertex_input *storage)
{
    const smd_program *program = pipeline->key.program;
    uint32_t count = 0;
    for (smd_stream stream = 0; stream < SMD_STREAM_COUNT; stream++)
        if (pipeline->stream_mask >> stream & 1)
            storage->bindings[count++] = (VkVertexInputBindingDescription){stream, pipeline->strides[stream],
                                                                           smd_stream_is_per_instance(stream)
                                                                               ? VK_VERTEX_INPUT_RATE_INSTANCE
                                                                               : VK_VERTEX_INPUT_RATE_VERTEX};
    for (uint32_t i = 0; i < program->input_count; i++) {
        const smd_element *feed = &pipeline->feeds[i];
        storage->attributes[i] =
            (VkVertexInputAttributeDescription){program->inputs[i].location, feed->stream,
                                                input_format(feed, program->inputs[i].scalar), feed->offset};
    }
    return (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = count,
        .pVertexBindingDescriptions = storage->bindings,
        .vertexAttributeDescriptionCount = program->input_count,
        .pVertexAttributeDescriptions = storage->attributes};
}

static VkPipelineColorBlendStateCreateInfo describe_blending(const smd_pipeline *pipeline,
                                                             VkPipelineColorBlendAttachmentState *attachments)
{
    static const VkBlendFactor factors[] = {VK_BLEND_FACTOR_ZERO,
                                            VK_BLEND_FACTOR_ONE,
                                            VK_BLEND_FACTOR_SRC_COLOR,
                                            VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
                                            VK_BLEND_FACTOR_SRC_ALPHA,
                                            VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                            VK_BLEND_FACTOR_DST_ALPHA,
                                            VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
                                            VK_BLEND_FACTOR_DST_COLOR,
                                            VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR,
                                            VK_BLEND_FACTOR_SRC_ALPHA_SATURATE,
                                            VK_BLEND_FACTOR_CONSTANT_COLOR,
                                            VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR,
                                            VK_BLEND_FACTOR_CONSTANT_ALPHA,
                                            VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA};
    const uint8_t *state = pipeline->key.states.value;
    for (uint32_t i = 0; i < SMD_MAX_COLORS; i++)
        attachments[i] = (VkPipelineColorBlendAttachmentState){
            .blendEnable = pipeline->blend_mask >> i & 1,
            .srcColorBlendFactor = factors[state[SMAP_STATE_BLEND_SRC]],
            .dstColorBlendFactor = factors[state[SMAP_STATE_BLEND_DST]],
            .colorBlendOp = (VkBlendOp)state[SMAP_STATE_BLEND_FUNC],
            .srcAlphaBlendFactor = factors[state[SMAP_STATE_BLEND_SRC_ALPHA]],
            .dstAlphaBlendFactor = factors[state[SMAP_STATE_BLEND_DST_ALPHA]],
            .alphaBlendOp = (VkBlendOp)state[SMAP_STATE_BLEND_FUNC],
            .colorWriteMask = pipeline->output_mask >> i & 1 ? state[SMAP_STATE_COLOR_WRITE] : 0,
        };
    return (VkPipelineColorBlendStateCreateInfo){.sType =
                                                     VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = pipeline->key.formats->color_count,
                                                 .pAttachments = attachments};
}

/* Blend operations, cull modes, comparisons and stencil operations have Vulkan's numbers. */
static VkPipelineDepthStencilStateCreateInfo describe_depth(const uint8_t *state)
{
    VkStencilOpState stencil = {
        .failOp = (VkStencilOp)state[SMAP_STATE_STENCIL_FAIL],
        .passOp = (VkStencilOp)state[SMAP_STATE_STENCIL_PASS],
        .depthFailOp = (VkStencilOp)state[SMAP_STATE_STENCIL_Z_FAIL],
        .compareOp = (VkCompareOp)state[SMAP_STATE_STENCIL_COMP],
        .compareMask = state[SMAP_STATE_STENCIL_READ_MASK],
        .writeMask = state[SMAP_STATE_STENCIL_WRITE_MASK],
        .reference = state[SMAP_STATE_STENCIL_REF],
    };
    return (VkPipelineDepthStencilStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = state[SMAP_STATE_DEPTH_TEST_ON],
        .depthWriteEnable = state[SMAP_STATE_DEPTH_WRITE],
        .depthCompareOp = (VkCompareOp)state[SMAP_STATE_DEPTH_TEST_COMP],
        .stencilTestEnable = state[SMAP_STATE_STENCIL_TEST_ON],
        .front = stencil,
        .back = stencil,
    };
}

static VkResult create_graphics(smd_vk *vk, const smd_pipeline *pipeline,
                                const VkPipelineShaderStageCreateInfo *stages, uint32_t stage_count,
                                VkPipeline *out)
{
    static const VkPrimitiveTopology topologies[] = {
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
        VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP, VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                             VK_DYNAMIC_STATE_BLEND_CONSTANTS};
    const smd_states *states = &pipeline->key.states;
    vertex_input storage;
    VkPipelineColorBlendAttachmentState attachments[SMD_MAX_COLORS];
    VkPipelineVertexInputStateCreateInfo inputs = describe_inputs(pipeline, &storage);
    VkPipelineColorBlendStateCreateInfo blending = describe_blending(pipeline, attachments);
    VkPipelineDepthStencilStateCreateInfo depth = describe_depth(states->value);
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = topologies[pipeline->primitive]};
    VkPipelineViewportStateCreateInfo viewport = {.sType =
                                                      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                  .viewportCount = 1,
                                                  .scissorCount = 1};
    VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDynamicStateCreateInfo dynamics = {.sType =
                                                     VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = SMD_COUNT(dynamic),
                                                 .pDynamicStates = dynamic};
    VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = states->value[SMAP_STATE_CULL_FACE],
        .frontFace = pipeline->front_is_clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = (states->depth_bias != 0 || states->depth_bias_slope != 0) &&
                           pipeline->primitive <= SMAP_PRIMITIVE_TRIANGLE_STRIP,
        .depthBiasConstantFactor = states->depth_bias,
        .depthBiasSlopeFactor = states->depth_bias_slope,
        .lineWidth = 1,
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = stage_count,
        .pStages = stages,
        .pVertexInputState = &inputs,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blending,
        .pDynamicState = &dynamics,
        .layout = ((const smd_vk_program *)pipeline->key.program->native)->layout,
        .renderPass = smd_vk_render_pass(vk, pipeline->key.formats),
    };
    return info.renderPass ? vk->CreateGraphicsPipelines(vk->handle, vk->pipeline_cache, 1, &info, NULL, out)
                           : VK_ERROR_INITIALIZATION_FAILED;
}

static bool formats_are_supported(smd_vk *vk, const smd_pipeline *pipeline)
{
    const smd_program *program = pipeline->key.program;
    /* Of the vertex formats, only the one that turns bytes into unnormalised floats is optional. */
    for (uint32_t i = 0; i < program->input_count; i++)
        if (!smd_vk_format_has(vk, input_format(&pipeline->feeds[i], program->inputs[i].scalar),
                               VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT))
            return smd_report_once(
                vk->device.host, SMD_ERROR,
                "this device cannot feed a float vertex input from UINT8; declare it as uint4");
    for (uint32_t i = 0; i < pipeline->key.formats->color_count; i++)
        if (pipeline->blend_mask >> i & 1 &&
            !smd_vk_format_has(vk, vk->formats[pipeline->key.formats->colors[i]],
                               VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
            return smd_report_once(vk->device.host, SMD_ERROR,
                                   "this device cannot blend into 32-bit floats; use RGBA16F");
    return true;
}

static void *create_pipeline(smd_device *device, const smd_pipeline *pipeline)
{
    smd_vk *vk = (smd_vk *)device;
    if (pipeline->key.formats && !formats_are_supported(vk, pipeline))
        return NULL;
    const smd_vk_program *program = pipeline->key.program->native;
    smd_vk_object *object = smd_alloc(device->host, 1, sizeof *object);
    if (!object)
        return NULL;
    VkPipelineShaderStageCreateInfo stages[SMAP_STAGE_COUNT] = {0};
    uint32_t count = 0;
    for (smap_stage stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        if (program->modules[stage])
            stages[count++] = (VkPipelineShaderStageCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = (VkShaderStageFlagBits)smd_vk_stages(1u << stage),
                .module = program->modules[stage],
                .pName = program->entry_points[stage]};
    VkComputePipelineCreateInfo compute = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = stages[0],
                                           .layout = program->layout};
    VkResult result = pipeline->key.formats ? create_graphics(vk, pipeline, stages, count, &object->pipeline)
                                            : vk->CreateComputePipelines(vk->handle, vk->pipeline_cache, 1,
                                                                         &compute, NULL, &object->pipeline);
    if (smd_vk_check(vk, result, "making a pipeline"))
        return object;
    smd_vk_release(vk, object);
    return NULL;
}

void smd_vk_add_pipeline_ops(smd_device_ops *ops)
{
    ops->create_program = create_program;
    ops->destroy_program = destroy_program;
    ops->create_pipeline = create_pipeline;
    ops->destroy_pipeline = smd_vk_retire;
}
