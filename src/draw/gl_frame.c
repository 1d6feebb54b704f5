/* Plays a script on OpenGL. */
#include "draw/gl_device.h"

enum { CLIP_DISTANCES = 8 };

typedef struct player {
    smd_gl *gl;
    const smd_script *script;
    const smd_command *last;          /* in this segment */
    uint32_t offsets[SMD_MAX_BLOCKS]; /* at which its blocks are bound */
    uint32_t enabled_inputs, unit_count;
    bool wrote_memory;
} player;

/* ---- States ---- */

static void set_enabled(GLenum feature, bool on)
{
    if (on)
        glEnable(feature);
    else
        glDisable(feature);
}

static void set_blending(const smd_pipeline *pipeline)
{
    static const GLenum factors[] = {GL_ZERO,
                                     GL_ONE,
                                     GL_SRC_COLOR,
                                     GL_ONE_MINUS_SRC_COLOR,
                                     GL_SRC_ALPHA,
                                     GL_ONE_MINUS_SRC_ALPHA,
                                     GL_DST_ALPHA,
                                     GL_ONE_MINUS_DST_ALPHA,
                                     GL_DST_COLOR,
                                     GL_ONE_MINUS_DST_COLOR,
                                     GL_SRC_ALPHA_SATURATE,
                                     GL_CONSTANT_COLOR,
                                     GL_ONE_MINUS_CONSTANT_COLOR,
                                     GL_CONSTANT_ALPHA,
                                     GL_ONE_MINUS_CONSTANT_ALPHA};
    static const GLenum equations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN,
                                       GL_MAX};
    const uint8_t *state = pipeline->key.states.value;
    GLenum buffers[SMD_MAX_COLORS];
    for (GLenum i = 0; i < SMD_MAX_COLORS; i++)
        buffers[i] = pipeline->output_mask >> i & 1 ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
    glDrawBuffers((GLsizei)smd_max(pipeline->key.formats->color_count, 1), buffers);
    uint8_t channels = state[SMAP_STATE_COLOR_WRITE];
    glColorMask(channels & 1, channels >> 1 & 1, channels >> 2 & 1, channels >> 3 & 1);
    set_enabled(GL_BLEND, pipeline->blend_mask);
    glBlendFuncSeparate(factors[state[SMAP_STATE_BLEND_SRC]], factors[state[SMAP_STATE_BLEND_DST]],
                        factors[state[SMAP_STATE_BLEND_SRC_ALPHA]],
                        factors[state[SMAP_STATE_BLEND_DST_ALPHA]]);
    glBlendEquation(equations[state[SMAP_STATE_BLEND_FUNC]]);
}

static void set_states(const player *p, const smd_pipeline *pipeline)
{
    static const GLenum stencil_ops[] = {GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                         GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
    const smd_states *states = &pipeline->key.states;
    const uint8_t *state = states->value;
    set_blending(pipeline);
    set_enabled(GL_CULL_FACE, state[SMAP_STATE_CULL_FACE] != SMAP_CULL_NONE);
    glCullFace(state[SMAP_STATE_CULL_FACE] == SMAP_CULL_FRONT ? GL_FRONT : GL_BACK);
    glFrontFace(pipeline->front_is_clockwise ? GL_CCW : GL_CW); /* GL takes the first row for the bottom */
    set_enabled(GL_DEPTH_TEST, state[SMAP_STATE_DEPTH_TEST_ON]);
    glDepthMask(state[SMAP_STATE_DEPTH_WRITE]);
    glDepthFunc(smd_gl_compare(state[SMAP_STATE_DEPTH_TEST_COMP]));
    set_enabled(GL_POLYGON_OFFSET_FILL, states->depth_bias != 0 || states->depth_bias_slope != 0);
    glPolygonOffset(states->depth_bias_slope, states->depth_bias);
    set_enabled(GL_STENCIL_TEST, state[SMAP_STATE_STENCIL_TEST_ON]);
    glStencilFunc(smd_gl_compare(state[SMAP_STATE_STENCIL_COMP]), state[SMAP_STATE_STENCIL_REF],
                  state[SMAP_STATE_STENCIL_READ_MASK]);
    glStencilOp(stencil_ops[state[SMAP_STATE_STENCIL_FAIL]], stencil_ops[state[SMAP_STATE_STENCIL_Z_FAIL]],
                stencil_ops[state[SMAP_STATE_STENCIL_PASS]]);
    glStencilMask(state[SMAP_STATE_STENCIL_WRITE_MASK]);
    if (p->gl->is_es)
        return;
    set_enabled(GL_PROGRAM_POINT_SIZE, pipeline->primitive == SMAP_PRIMITIVE_POINTS);
    for (GLenum i = 0; i < CLIP_DISTANCES; i++)
        set_enabled(GL_CLIP_DISTANCE0 + i, i < pipeline->key.program->clip_distance_count);
}

/* ---- Resources ---- */

static void upload_plain(const smd_gl_plain *plain, const uint8_t *block, void *packed)
{
    const smap_uniform *u = &plain->uniform;
    uint32_t count = smd_max(u->array_count, 1), at = 0;
    uint32_t row_step = u->row_major ? u->matrix_stride : 4,
             column_step = u->matrix_stride && !u->row_major ? u->matrix_stride : 4;
    for (uint32_t element = 0; element < count; element++)
        for (uint32_t i = 0; i < u->rows * u->columns; i++, at += 4)
            memcpy((char *)packed + at,
                   block + u->offset + element * u->array_stride + i / u->columns * row_step +
                       i % u->columns * column_step,
                   4);
    /* A matrix of one column is declared as a vector, and others that are not square as arrays of rows. */
    uint32_t width = u->columns == 1 ? u->rows : u->columns;
    GLsizei vectors = (GLsizei)(count * u->rows * u->columns / width);
    const PFNGLUNIFORM1IVPROC integers[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
    const PFNGLUNIFORM1FVPROC floats[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    const PFNGLUNIFORMMATRIX2FVPROC matrices[] = {glUniformMatrix2fv, glUniformMatrix3fv, glUniformMatrix4fv};
    if (u->scalar != SMAP_SCALAR_FLOAT)
        integers[width - 1](plain->location, vectors, packed);
    else if (u->rows > 1 && u->rows == u->columns)
        matrices[width - 2](plain->location, (GLsizei)count, GL_FALSE, packed);
    else
        floats[width - 1](plain->location, vectors, packed);
}

static void bind_block(player *p, const smd_program *program, uint32_t block, uint32_t offset)
{
    const smd_gl_program *native = program->native;
    p->offsets[block] = offset;
    if (program->target != SMAP_TARGET_ESSL100 && program->blocks[block].kind != SMD_BLOCK_INPUTS)
        glBindBufferRange(GL_UNIFORM_BUFFER, block, p->gl->data_buffer, offset, program->blocks[block].size);
    for (size_t i = 0; i < native->plains.count; i++)
        if (native->plains.items[i].block == block)
            upload_plain(&native->plains.items[i], p->script->data + offset, native->packed);
}

static void bind_slots(player *p, const smd_program *program, const smd_binding *bindings)
{
    const smd_gl_program *native = program->native;
    for (GLuint i = 0; i < native->units.count; i++) {
        const smd_gl_object *texture = bindings[native->units.items[i].texture].texture->native;
        glActiveTexture(GL_TEXTURE0 + i);
        glBindTexture(texture->target, texture->name);
        glBindSampler(i, smd_gl_name(bindings[native->units.items[i].sampler].sampler));
    }
    p->unit_count = smd_max(p->unit_count, (uint32_t)native->units.count);
    for (uint32_t i = 0; i < program->slot_count; i++) {
        p->wrote_memory |= program->slots[i].writable;
        if (program->slots[i].kind == SMAP_RESOURCE_STORAGE_BUFFER) {
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, native->places[i],
                             smd_gl_name(bindings[i].buffer->native));
        } else if (program->slots[i].kind == SMAP_RESOURCE_STORAGE_TEXTURE) {
            const smd_gl_object *texture = bindings[i].texture->native;
            glBindImageTexture(native->places[i], texture->name, 0, GL_TRUE, 0, GL_READ_WRITE,
                               texture->format);
        }
    }
}

/* ---- Vertices ---- */

static void point_at(const player *p, const smd_command *command, const smd_input *input,
                     const smd_element *feed)
{
    static const GLenum types[SMD_COMPONENT_COUNT] = {GL_FLOAT, GL_UNSIGNED_BYTE, GL_UNSIGNED_BYTE, GL_INT,
                                                      GL_UNSIGNED_INT};
    GLsizei stride = (GLsizei)command->pipeline->strides[feed->stream];
    bool is_meshes = feed->stream <= SMD_STREAM_INSTANCES;
    uintptr_t offset = smd_stream_offset(p->script, command, feed->stream) + feed->offset;
    const void *start = (const void *)offset; /* NOLINT(performance-no-int-to-ptr): GL takes it so */
    glBindBuffer(GL_ARRAY_BUFFER,
                 is_meshes ? smd_gl_name(command->mesh->streams[feed->stream]->native) : p->gl->data_buffer);
    if (input->scalar == SMAP_SCALAR_FLOAT)
        glVertexAttribPointer(input->location, (GLint)feed->components, types[feed->type],
                              feed->type == SMD_COMPONENT_UNORM8, stride, start);
    else
        glVertexAttribIPointer(input->location, (GLint)feed->components,
                               smd_feed_is_bytes(feed)            ? GL_UNSIGNED_BYTE
                               : input->scalar == SMAP_SCALAR_INT ? GL_INT
                                                                  : GL_UNSIGNED_INT,
                               stride, start);
    glVertexAttribDivisor(input->location, smd_stream_is_per_instance(feed->stream));
}

static void set_constant(const smd_input *input, const void *value)
{
    if (input->scalar == SMAP_SCALAR_FLOAT)
        glVertexAttrib4fv(input->location, value);
    else if (input->scalar == SMAP_SCALAR_INT)
        glVertexAttribI4iv(input->location, value);
    else
        glVertexAttribI4uiv(input->location, value);
}

static void enable_inputs(player *p, uint32_t enabled)
{
    for (GLuint location = 0; location < 32; location++)
        if ((enabled ^ p->enabled_inputs) >> location & 1)
            (enabled >> location & 1 ? glEnableVertexAttribArray : glDisableVertexAttribArray)(location);
    p->enabled_inputs = enabled;
}

static void bind_vertices(player *p, const smd_command *command)
{
    const smd_program *program = command->pipeline->key.program;
    uint32_t enabled = 0;
    for (uint32_t i = 0; i < program->input_count; i++) {
        const smd_element *feed = &command->pipeline->feeds[i];
        if (feed->stream == SMD_STREAM_CONSTANTS) {
            set_constant(&program->inputs[i], p->script->data +
                                                  smd_stream_offset(p->script, command, feed->stream) +
                                                  feed->offset);
        } else {
            point_at(p, command, &program->inputs[i], feed);
            enabled |= 1u << program->inputs[i].location;
        }
    }
    enable_inputs(p, enabled);
    if (command->indices->buffer)
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, smd_gl_name(command->indices->buffer->native));
}

/* ---- Commands ---- */

static void draw(player *p, const smd_command *command)
{
    static const GLenum modes[] = {GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_LINES, GL_LINE_STRIP, GL_POINTS};
    const smd_pipeline *pipeline = command->pipeline;
    bool same_pipeline = p->last && p->last->pipeline == pipeline;
    if (!same_pipeline)
        set_states(p, pipeline);
    if (!same_pipeline || !smd_same_geometry(p->script, p->last, command))
        bind_vertices(p, command);
    for (uint32_t repeat = 0; repeat <= command->repeats; repeat++) {
        if (repeat)
            bind_block(p, pipeline->key.program, command->repeat_block,
                       p->offsets[command->repeat_block] + command->repeat_stride);
        if (command->indices->buffer)
            glDrawElementsInstanced(modes[pipeline->primitive], (GLsizei)command->indices->count,
                                    GL_UNSIGNED_INT, NULL, (GLsizei)command->instance_count);
        else
            glDrawArraysInstanced(modes[pipeline->primitive], 0, (GLsizei)command->indices->count,
                                  (GLsizei)command->instance_count);
    }
}

static void play_segment(player *p, const smd_segment *segment)
{
    if (segment->target) {
        glBindFramebuffer(GL_FRAMEBUFFER, smd_gl_name(segment->target->native));
        glViewport(segment->viewport.x, segment->viewport.y, segment->viewport.width,
                   segment->viewport.height);
        glScissor(segment->scissor.x, segment->scissor.y, segment->scissor.width, segment->scissor.height);
        glBlendColor(segment->blend_color[0], segment->blend_color[1], segment->blend_color[2],
                     segment->blend_color[3]);
        smd_gl_clear(segment);
    }
    p->last = NULL;
    for (size_t i = 0; i < segment->command_count; i++) {
        const smd_command *command = &p->script->commands.items[segment->first_command + i];
        const smd_program *program = command->pipeline->key.program;
        bool same_program = p->last && p->last->pipeline->key.program == program;
        if (!same_program)
            glUseProgram(((const smd_gl_program *)program->native)->name);
        if (!same_program || p->last->bindings != command->bindings)
            bind_slots(p, program, p->script->bindings.items + command->bindings);
        const uint32_t *offsets = p->script->offsets.items + command->offsets;
        for (uint32_t block = 0; block < program->block_count; block++)
            if (!same_program || p->offsets[block] != offsets[block])
                bind_block(p, program, block, offsets[block]);
        if (segment->target) {
            draw(p, command);
        } else {
            glDispatchCompute(command->groups[0], command->groups[1], command->groups[2]);
            glMemoryBarrier(GL_ALL_BARRIER_BITS);
        }
        p->last = command;
    }
    if (p->wrote_memory)
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    p->wrote_memory = false;
}

/* ---- Frames ---- */

static void take_over(const player *p)
{
    smd_gl *gl = p->gl;
    glBindVertexArray(gl->vertex_array);
    glBindBuffer(GL_UNIFORM_BUFFER, gl->data_buffer);
    if (p->script->data_size)
        glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)p->script->data_size, p->script->data, GL_STREAM_DRAW);
    glEnable(GL_SCISSOR_TEST);
    glDisable(GL_DITHER);
    glDisable(GL_RASTERIZER_DISCARD);
    if (gl->is_es)
        return;
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
}

/* Leaves on nothing that would silently change the application's own drawing. */
static void hand_back(player *p)
{
    static const GLenum features[] = {GL_SCISSOR_TEST, GL_BLEND,        GL_CULL_FACE,
                                      GL_DEPTH_TEST,   GL_STENCIL_TEST, GL_POLYGON_OFFSET_FILL};
    for (size_t i = 0; i < SMD_COUNT(features); i++)
        glDisable(features[i]);
    for (GLuint unit = 0; unit < p->unit_count; unit++)
        glBindSampler(unit, 0);
    enable_inputs(p, 0);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glStencilMask(0xff);
    glFrontFace(GL_CCW);
    glActiveTexture(GL_TEXTURE0);
    glUseProgram(0);
    glBindVertexArray(0);
    if (p->gl->is_es)
        return;
    for (GLenum i = 0; i < CLIP_DISTANCES; i++)
        glDisable(GL_CLIP_DISTANCE0 + i);
    glDisable(GL_FRAMEBUFFER_SRGB);
    glProvokingVertex(GL_LAST_VERTEX_CONVENTION);
}

static void present(const smd_script *script)
{
    const smd_target *target = script->back_buffer;
    GLint width = (GLint)script->window->width, height = (GLint)script->window->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, smd_gl_name(target->native));
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, script->window->gl_framebuffer);
    glBlitFramebuffer(0, 0, (GLint)target->width, (GLint)target->height, 0, script->bottom_up ? 0 : height,
                      width, script->bottom_up ? height : 0, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glViewport(0, 0, width, height);
}

static bool play(smd_device *device, const smd_script *script)
{
    player p = {.gl = (smd_gl *)device, .script = script};
    take_over(&p);
    for (size_t i = 0; i < script->segments.count; i++)
        play_segment(&p, &script->segments.items[i]);
    hand_back(&p);
    if (script->window)
        present(script);
    glBindFramebuffer(GL_FRAMEBUFFER, script->window ? script->window->gl_framebuffer : 0);
    /* Asking for errors stalls some drivers, so an application's own context is left to ask. */
    return !p.gl->egl || smd_gl_check(p.gl, "drawing a frame");
}

static void begin_frame(smd_device *device, smd_script *script)
{
    script->data = ((smd_gl *)device)->data;
    script->data_capacity = ((smd_gl *)device)->data_capacity;
}

static bool grow_data(smd_device *device, smd_script *script, size_t capacity)
{
    smd_gl *gl = (smd_gl *)device;
    gl->data = smd_grow(device->host, gl->data, &gl->data_capacity, capacity, 1);
    begin_frame(device, script);
    return gl->data_capacity >= capacity;
}

void smd_gl_add_frame_ops(smd_device_ops *ops)
{
    ops->begin_frame = begin_frame;
    ops->grow_data = grow_data;
    ops->play = play;
}
