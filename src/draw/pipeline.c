#include "draw/pipeline.h"

#include <math.h>

/* Each state's greatest value, and the state that must be on for it to matter. */
static const struct {
    uint8_t most;
    smap_state needs;
} state_rules[SMAP_STATE_COUNT] = {
    [SMAP_STATE_BLEND_ON] = {1, SMAP_STATE_BLEND_ON},
    [SMAP_STATE_BLEND_SRC] = {SMAP_BLEND_ONE_MINUS_CONSTANT_ALPHA, SMAP_STATE_BLEND_ON},
    [SMAP_STATE_BLEND_DST] = {SMAP_BLEND_ONE_MINUS_CONSTANT_ALPHA, SMAP_STATE_BLEND_ON},
    [SMAP_STATE_BLEND_SRC_ALPHA] = {SMAP_BLEND_ONE_MINUS_CONSTANT_ALPHA, SMAP_STATE_BLEND_ON},
    [SMAP_STATE_BLEND_DST_ALPHA] = {SMAP_BLEND_ONE_MINUS_CONSTANT_ALPHA, SMAP_STATE_BLEND_ON},
    [SMAP_STATE_BLEND_FUNC] = {SMAP_BLEND_OP_MAX, SMAP_STATE_BLEND_ON},
    [SMAP_STATE_CULL_ON] = {1, SMAP_STATE_CULL_ON},
    [SMAP_STATE_CULL_FACE] = {SMAP_CULL_BACK, SMAP_STATE_CULL_ON},
    [SMAP_STATE_FRONT_FACE] = {SMAP_WINDING_CW, SMAP_STATE_FRONT_FACE},
    [SMAP_STATE_DEPTH_TEST_ON] = {1, SMAP_STATE_DEPTH_TEST_ON},
    [SMAP_STATE_DEPTH_WRITE] = {1, SMAP_STATE_DEPTH_TEST_ON},
    [SMAP_STATE_DEPTH_TEST_COMP] = {SMAP_COMPARE_ALWAYS, SMAP_STATE_DEPTH_TEST_ON},
    [SMAP_STATE_STENCIL_TEST_ON] = {1, SMAP_STATE_STENCIL_TEST_ON},
    [SMAP_STATE_STENCIL_COMP] = {SMAP_COMPARE_ALWAYS, SMAP_STATE_STENCIL_TEST_ON},
    [SMAP_STATE_STENCIL_PASS] = {SMAP_STENCIL_DECR_WRAP, SMAP_STATE_STENCIL_TEST_ON},
    [SMAP_STATE_STENCIL_FAIL] = {SMAP_STENCIL_DECR_WRAP, SMAP_STATE_STENCIL_TEST_ON},
    [SMAP_STATE_STENCIL_Z_FAIL] = {SMAP_STENCIL_DECR_WRAP, SMAP_STATE_STENCIL_TEST_ON},
    [SMAP_STATE_STENCIL_REF] = {255, SMAP_STATE_STENCIL_TEST_ON},
    [SMAP_STATE_STENCIL_READ_MASK] = {255, SMAP_STATE_STENCIL_TEST_ON},
    [SMAP_STATE_STENCIL_WRITE_MASK] = {255, SMAP_STATE_STENCIL_TEST_ON},
    [SMAP_STATE_COLOR_WRITE] = {15, SMAP_STATE_COLOR_WRITE},
    [SMAP_STATE_PRIMITIVE_TYPE] = {SMAP_PRIMITIVE_POINTS, SMAP_STATE_PRIMITIVE_TYPE},
};

static bool is_bias(smap_state state)
{
    return state == SMAP_STATE_DEPTH_BIAS || state == SMAP_STATE_DEPTH_BIAS_SLOPE;
}

bool smd_state_is_valid(smap_state state, float value)
{
    if ((unsigned)state >= SMAP_STATE_COUNT || !isfinite(value))
        return false;
    return is_bias(state) || (value >= 0 && value <= state_rules[state].most && value == floorf(value));
}

smd_states smd_states_pack(const smap_render_states *states)
{
    const float *value = states->value;
    smd_states packed = {.depth_bias = value[SMAP_STATE_DEPTH_BIAS],
                         .depth_bias_slope = value[SMAP_STATE_DEPTH_BIAS_SLOPE]};
    for (smap_state state = 0; state < SMAP_STATE_COUNT; state++)
        if (!is_bias(state) && smd_state_is_valid(state, value[state]) &&
            value[state_rules[state].needs] != 0)
            packed.value[state] = (uint8_t)value[state];
    return packed;
}

/* ---- Vertex inputs ---- */

static const smd_element *find_element(const smd_vertex_layout *layout, smd_name semantic)
{
    for (uint32_t i = 0; i < layout->element_count; i++)
        if (layout->elements[i].semantic == semantic)
            return &layout->elements[i];
    return NULL;
}

static bool can_feed(smd_component type, smap_scalar scalar)
{
    if (scalar == SMAP_SCALAR_FLOAT)
        return type != SMD_COMPONENT_INT32 && type != SMD_COMPONENT_UINT32;
    return type != SMD_COMPONENT_FLOAT && type != SMD_COMPONENT_UNORM8;
}

static smd_element choose_feed(const smd_context *context, const smd_pipeline_key *key, uint32_t index)
{
    const smd_input *input = &key->program->inputs[index];
    smd_name semantic = input->semantic;
    const smd_element *element = find_element(key->layout, semantic);
    if (element)
        return *element;
    if (semantic >= SMD_A_ROW_0 && semantic <= SMD_A_ROW_2)
        return (smd_element){semantic, SMD_STREAM_WORLDS, (semantic - SMD_A_ROW_0) * 16, 4,
                             SMD_COMPONENT_FLOAT};
    if (semantic == SMD_A_VERTEX_ID || semantic == SMD_A_INSTANCE_ID)
        return (smd_element){
            semantic, semantic == SMD_A_VERTEX_ID ? SMD_STREAM_VERTEX_NUMBERS : SMD_STREAM_INSTANCE_NUMBERS,
            0, 1, SMD_COMPONENT_FLOAT};
    element = find_element(key->layout, SMD_A_UV);
    if (element && can_feed(element->type, input->scalar) &&
        strncmp(smd_names_text(&context->names, semantic), "TEXCOORD", strlen("TEXCOORD")) == 0)
        return *element;
    return (smd_element){semantic, SMD_STREAM_CONSTANTS, index * 16, 4,
                         input->scalar == SMAP_SCALAR_FLOAT ? SMD_COMPONENT_FLOAT : SMD_COMPONENT_UINT32};
}

static bool describe_inputs(smd_context *context, smd_pipeline *pipeline)
{
    const smd_pipeline_key *key = &pipeline->key;
    memcpy(pipeline->strides, key->layout->strides, sizeof key->layout->strides);
    pipeline->strides[SMD_STREAM_WORLDS] = 12 * sizeof(float);
    pipeline->strides[SMD_STREAM_VERTEX_NUMBERS] = pipeline->strides[SMD_STREAM_INSTANCE_NUMBERS] =
        sizeof(float);
    for (uint32_t i = 0; i < key->program->input_count; i++) {
        smd_element feed = pipeline->feeds[i] = choose_feed(context, key, i);
        pipeline->stream_mask |= 1u << feed.stream;
        /* ESSL 100 has only float inputs, and GL converts anything to them. */
        if (key->program->target != SMAP_TARGET_ESSL100 &&
            !can_feed(feed.type, key->program->inputs[i].scalar))
            return smd_report_once(&context->host, SMD_ERROR,
                                   "of the vertex input %s and the mesh's attribute, only one is an integer",
                                   smd_names_text(&context->names, feed.semantic));
    }
    return true;
}

/* ---- Pipelines ---- */

static bool describe_drawing(smd_context *context, smd_pipeline *pipeline)
{
    const smd_pipeline_key *key = &pipeline->key;
    const uint8_t *state = key->states.value;
    pipeline->output_mask = key->program->output_mask & ((1u << key->formats->color_count) - 1);
    for (uint32_t i = 0; state[SMAP_STATE_BLEND_ON] && i < key->formats->color_count; i++)
        pipeline->blend_mask |= (uint32_t)(key->formats->colors[i] != SMD_FORMAT_R32UI) << i;
    pipeline->front_is_clockwise = (state[SMAP_STATE_FRONT_FACE] == SMAP_WINDING_CW) != key->bottom_up;
    pipeline->primitive = state[SMAP_STATE_PRIMITIVE_TYPE];
    pipeline->rotates_indices = context->device->last_vertex_provokes && key->program->has_flat_varyings &&
                                pipeline->primitive != SMAP_PRIMITIVE_POINTS;
    if (pipeline->rotates_indices)
        pipeline->primitive = pipeline->primitive <= SMAP_PRIMITIVE_TRIANGLE_STRIP ? SMAP_PRIMITIVE_TRIANGLES
                                                                                   : SMAP_PRIMITIVE_LINES;
    return describe_inputs(context, pipeline);
}

const smd_pipeline *smd_pipeline_get(smd_context *context, const smd_program *program,
                                     const smd_states *states, const smd_vertex_layout *layout,
                                     const smd_formats *formats)
{
    smd_pipeline_key key;
    memset(&key, 0, sizeof key);
    key.program = program;
    if (formats) {
        key.layout = layout;
        key.formats = formats;
        key.states = *states;
        key.bottom_up = smd_is_bottom_up(context);
    }
    smap_hash hash = smd_hash(&key, sizeof key);
    smd_pipeline *pipeline = smd_table_find(&context->pipelines, hash);
    if (pipeline && (pipeline->native || pipeline->failed))
        return pipeline;
    if (!pipeline) {
        pipeline = smd_alloc(&context->host, 1, sizeof *pipeline);
        if (!pipeline || !smd_table_add(&context->host, &context->pipelines, hash, pipeline)) {
            smd_free(&context->host, pipeline);
            return NULL;
        }
    }
    pipeline->key = key;
    if (!formats || describe_drawing(context, pipeline))
        pipeline->native = context->device->ops->create_pipeline(context->device, pipeline);
    pipeline->failed = !pipeline->native && !context->host.out_of_memory;
    context->counters.pipelines_created += pipeline->native != NULL;
    return pipeline;
}
