/* OpenGL's programs. Block i of a program is bound at point i; the states need no object. */
#include "draw/gl_device.h"

typedef struct linker {
    smd_gl *gl;
    const smd_program *program;
    smd_gl_program *out;
    bool as_essl300;
} linker;

/* Some ES 3 drivers lack extensions of ESSL 100 that browsers have. ESSL 300 has all of them built in, under
 * other names, so such code is compiled as that. */
static const char *const essl300_preludes[SMAP_STAGE_COUNT] = {
    [SMAP_STAGE_VS] = "#version 300 es\n#define attribute in\n#define varying out\n"
                      "#define texture2DLod textureLod\n#define textureCubeLod textureLod\n",
    [SMAP_STAGE_PS] = "#version 300 es\n#define varying in\n#define gl_FragDepthEXT gl_FragDepth\n"
                      "#define texture2DLodEXT textureLod\n#define textureCubeLodEXT textureLod\n"
                      "#define texture2DGradEXT textureGrad\n#define textureCubeGradEXT textureGrad\n"
                      "#define gl_FragData smd_colors\n#define gl_FragColor smd_colors[0]\n"
                      "layout(location = 0) out highp vec4 smd_colors[4];\n",
};
static const char essl300_common[] = "#define texture2D texture\n#define textureCube texture\n";

static bool lacks_extension(const smap_reflection *reflection)
{
    for (uint32_t i = 0; reflection && i < reflection->extension_count; i++)
        if (!epoxy_has_gl_extension(reflection->extensions[i]))
            return true;
    return false;
}

static const char *skip_header(const char *code)
{
    while ((strncmp(code, "#version", strlen("#version")) == 0 ||
            strncmp(code, "#extension", strlen("#extension")) == 0) &&
           strchr(code, '\n'))
        code = strchr(code, '\n') + 1;
    return code;
}

static bool attach(const linker *l, smap_stage stage, const char *code)
{
    static const GLenum kinds[SMAP_STAGE_COUNT] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER};
    GLuint shader = glCreateShader(kinds[stage]);
    GLint compiled = GL_FALSE;
    char log[1024] = "";
    if (l->as_essl300)
        glShaderSource(shader, 3,
                       (const char *[]){essl300_preludes[stage], essl300_common, skip_header(code)}, NULL);
    else
        glShaderSource(shader, 1, &code, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(l->out->name, shader);
    glDeleteShader(shader);
    return compiled || smd_report_once(l->gl->device.host, SMD_ERROR, "the driver rejects the %s code: %s",
                                       smap_stage_name(stage), log);
}

static bool link_stages(const linker *l, const smd_stage_source *stages)
{
    /* OpenGL ES links nothing that draws without a pixel shader. */
    static const char *const empty[SMAP_TARGET_COUNT] = {
        [SMAP_TARGET_ESSL] = "#version 300 es\nvoid main() {}\n",
        [SMAP_TARGET_ESSL310] = "#version 310 es\nvoid main() {}\n",
        [SMAP_TARGET_ESSL100] = "#version 100\nvoid main() {}\n",
    };
    const char *stand_in =
        stages[SMAP_STAGE_VS].code && !stages[SMAP_STAGE_PS].code ? empty[l->program->target] : NULL;
    for (smap_stage stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        if (stages[stage].code && !attach(l, stage, stages[stage].code))
            return false;
    if (stand_in && !attach(l, SMAP_STAGE_PS, stand_in))
        return false;
    const smap_reflection *vertex = stages[SMAP_STAGE_VS].reflection;
    for (uint32_t i = 0; vertex && l->program->target == SMAP_TARGET_ESSL100 && i < vertex->input_count; i++)
        if (vertex->inputs[i].used && vertex->inputs[i].gl_name)
            glBindAttribLocation(l->out->name, vertex->inputs[i].location, vertex->inputs[i].gl_name);

    GLint linked = GL_FALSE;
    char log[1024] = "";
    glLinkProgram(l->out->name);
    glGetProgramiv(l->out->name, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(l->out->name, sizeof log, NULL, log);
    return linked ||
           smd_report_once(l->gl->device.host, SMD_ERROR, "the driver cannot link the stages: %s", log);
}

static bool place_block(const linker *l, const smap_resource *resource, uint32_t block)
{
    if (l->program->target != SMAP_TARGET_ESSL100) {
        GLuint index =
            resource->gl_name ? glGetUniformBlockIndex(l->out->name, resource->gl_name) : GL_INVALID_INDEX;
        if (index != GL_INVALID_INDEX)
            glUniformBlockBinding(l->out->name, index, block);
        return true;
    }
    for (uint32_t i = 0; i < resource->member_count; i++) {
        smd_gl_plain plain = {.block = block, .uniform = resource->members[i]};
        plain.location =
            plain.uniform.gl_name ? glGetUniformLocation(l->out->name, plain.uniform.gl_name) : -1;
        plain.uniform.name = plain.uniform.gl_name = NULL;
        if (plain.location >= 0 && !SMD_PUSH(l->gl->device.host, l->out->plains, plain))
            return false;
    }
    return true;
}

static bool place_pair(const linker *l, const smap_sampler_pair *pair, const uint32_t *place)
{
    smd_gl_program *out = l->out;
    uint32_t texture = place[pair->texture],
             sampler = pair->sampler == SMAP_NONE ? SMAP_NONE : place[pair->sampler];
    GLint location =
        pair->gl_name && texture != SMAP_NONE ? glGetUniformLocation(out->name, pair->gl_name) : -1;
    for (size_t i = 0; i < out->units.count; i++)
        if (out->units.items[i].location == location)
            return true;
    if (location < 0)
        return true;
    GLint units[SMD_MAX_SLOTS];
    uint32_t count = l->program->slots[texture].element_count;
    for (uint32_t i = 0; i < count; i++) {
        units[i] = (GLint)out->units.count;
        if (!SMD_PUSH(l->gl->device.host, out->units,
                      (smd_gl_unit){location, texture + i, sampler == SMAP_NONE ? texture + i : sampler}))
            return false;
    }
    glUniform1iv(location, (GLsizei)count, units);
    return true;
}

static bool place_resources(const linker *l, const smd_stage_source *stage)
{
    const smap_reflection *reflection = stage->reflection;
    for (uint32_t i = 0; i < reflection->resource_count; i++) {
        const smap_resource *resource = &reflection->resources[i];
        if (!resource->used)
            continue;
        if (resource->kind == SMAP_RESOURCE_UNIFORM_BLOCK || resource->kind == SMAP_RESOURCE_PUSH_CONSTANTS) {
            if (!place_block(l, resource, stage->place[i]))
                return false;
        } else {
            for (uint32_t element = 0; element < smd_max(resource->array_count, 1); element++)
                l->out->places[stage->place[i] + element] = resource->gl_index + element;
        }
    }
    for (uint32_t i = 0; i < reflection->pair_count; i++)
        if (!place_pair(l, &reflection->pairs[i], stage->place))
            return false;
    return true;
}

static void destroy_program(smd_device *device, void *native)
{
    smd_gl_program *program = native;
    glDeleteProgram(program->name);
    smd_free(device->host, program->units.items);
    smd_free(device->host, program->plains.items);
    smd_free(device->host, program->packed);
    smd_free(device->host, program);
}

static void *create_program(smd_device *device, const smd_program *program, const smd_stage_source *stages)
{
    linker l = {(smd_gl *)device, program, smd_alloc(device->host, 1, sizeof(smd_gl_program)), false};
    if (!l.out)
        return NULL;
    glGetError();
    l.as_essl300 =
        program->target == SMAP_TARGET_ESSL100 && lacks_extension(stages[SMAP_STAGE_PS].reflection);
    l.out->name = glCreateProgram();
    bool ok = link_stages(&l, stages);
    glUseProgram(ok ? l.out->name : 0);
    for (smap_stage stage = 0; ok && stage < SMAP_STAGE_COUNT; stage++)
        ok = !stages[stage].reflection || place_resources(&l, &stages[stage]);
    glUseProgram(0);
    uint32_t most_elements = 0;
    for (size_t i = 0; i < l.out->plains.count; i++)
        most_elements = smd_max(most_elements, l.out->plains.items[i].uniform.array_count);
    l.out->packed = smd_alloc(device->host, smd_max(most_elements, 1), 16 * sizeof(float));
    if (ok && l.out->packed && smd_gl_check(l.gl, "making a program"))
        return l.out;
    destroy_program(device, l.out);
    return NULL;
}

static void *create_pipeline(smd_device *device, const smd_pipeline *pipeline)
{
    (void)device;
    return pipeline->key.program->native;
}

static void destroy_pipeline(smd_device *device, void *native)
{
    (void)device, (void)native;
}

void smd_gl_add_program_ops(smd_device_ops *ops)
{
    ops->create_program = create_program;
    ops->destroy_program = destroy_program;
    ops->create_pipeline = create_pipeline;
    ops->destroy_pipeline = destroy_pipeline;
}
