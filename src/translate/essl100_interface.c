/* ESSL 100 has only float attributes and plain uniforms. */
#include "translate/essl100.h"

#include "translate/identifiers.h"
#include "translate/linkage.h"

typedef struct conversion {
    uint32_t attribute, integer;
} conversion;

static void convert_attribute(efc_ir *ir, void *user)
{
    const conversion *c = user;
    uint32_t value = efc_ir_load(ir, c->attribute);
    efc_ir_store(ir, c->integer,
                 efc_ir_emit(ir, SpvOpConvertFToS, efc_ir_pointee(ir, c->integer), &value, 1));
}

/* Returns the float attribute that now feeds an integer input. */
static uint32_t feed_from_floats(efc_ir *ir, efc_inst *input)
{
    uint32_t components = efc_ir_part_count(ir, efc_ir_pointee(ir, input->id));
    uint32_t type = efc_ir_vector_type(ir, efc_ir_float_type(ir), components);
    conversion c = {efc_ir_wrap_interface(ir, input, type)->id, input->id};
    efc_ir_on_entry(ir, convert_attribute, &c);
    return c.attribute;
}

static uint32_t lowest_free_location(const smap_reflection *reflection)
{
    for (uint32_t location = 0;; location++) {
        bool taken = false;
        for (uint32_t i = 0; i < reflection->input_count; i++)
            taken = taken || reflection->inputs[i].location == location;
        if (!taken)
            return location;
    }
}

static void feed_builtin(efc_lowering *lowering, SpvBuiltIn builtin, const char *semantic)
{
    efc_inst *variable = efc_ir_builtin(lowering->ir, builtin);
    if (!variable)
        return;
    efc_ir_undecorate(lowering->ir, variable->id, SpvDecorationBuiltIn);
    smap_reflection *reflection = lowering->reflection;
    smap_attribute *inputs = EFC_NEW(lowering->job->arena, smap_attribute, reflection->input_count + 1);
    for (uint32_t i = 0; i < reflection->input_count; i++)
        inputs[i] = reflection->inputs[i];
    const char *name = efc_varying_name(lowering->job, &(efc_varying){.semantic = semantic}, true);
    inputs[reflection->input_count] = (smap_attribute){.semantic = semantic,
                                                       .gl_name = name,
                                                       .location = lowest_free_location(reflection),
                                                       .scalar = SMAP_SCALAR_FLOAT,
                                                       .components = 1,
                                                       .used = true};
    reflection->inputs = inputs;
    reflection->input_count++;
    efc_promise_name(lowering, feed_from_floats(lowering->ir, variable), name);
}

void efc_essl100_attributes(efc_lowering *lowering)
{
    const efc_translate_job *job = lowering->job;
    if (job->interface->stage == SMAP_STAGE_PS) {
        for (size_t i = 0; i < job->interface->outputs.count; i++)
            if (job->outputs[i])
                efc_widen_variable(lowering->ir, efc_ir_def(lowering->ir, job->outputs[i]), 4);
        return;
    }
    for (size_t i = 0; i < job->interface->inputs.count; i++)
        if (job->inputs[i] && job->interface->inputs.items[i].scalar != SMAP_SCALAR_FLOAT)
            feed_from_floats(lowering->ir, efc_ir_def(lowering->ir, job->inputs[i]));
    feed_builtin(lowering, SpvBuiltInVertexIndex, "SV_VertexID");
    feed_builtin(lowering, SpvBuiltInInstanceIndex, "SV_InstanceID");
}

typedef struct flattener {
    efc_lowering *lowering;
    uint32_t **uniforms;    /* by resource and member: its variable, or 0 */
    smap_uniform **members; /* by resource: the reflection's */
} flattener;

static bool has_namesake(const efc_interface *interface, uint32_t resource, const char *name)
{
    for (uint32_t r = 0; r < interface->resources.count; r++) {
        const smap_resource *other = &interface->resources.items[r].shape;
        for (uint32_t m = 0; r != resource && m < other->member_count; m++)
            if (strcmp(other->members[m].name, name) == 0)
                return true;
    }
    return false;
}

/* The name of the uniform that holds a reflected member, given the first part of its path. */
static const char *uniform_name(const efc_translate_job *job, uint32_t resource, const char *path, int length)
{
    const char *block = job->interface->resources.items[resource].shape.name;
    const char *name = efc_arena_printf(job->arena, "%.*s", length, path);
    if (has_namesake(job->interface, resource, path))
        name = efc_arena_printf(job->arena, "%s.%s", block, name);
    if (job->slots->resources[resource].members_clash)
        name = efc_arena_printf(job->arena, "%s.%s", name, smap_stage_name(job->interface->stage));
    return efc_safe_name(job->arena, name);
}

/* Names the reflected members that lie in one member of a block, and returns its uniform's name. */
static const char *reflect_uniform(const flattener *f, uint32_t resource, const efc_inst *block,
                                   uint32_t member)
{
    const efc_translate_job *job = f->lowering->job;
    const efc_ir *ir = f->lowering->ir;
    uint32_t start = efc_ir_member_decoration(ir, block->id, member, SpvDecorationOffset);
    uint32_t end = efc_ir_member_decoration(ir, block->id, member + 1, SpvDecorationOffset);
    const char *name = NULL;
    for (uint32_t i = 0; i < f->lowering->resources[resource].member_count; i++) {
        smap_uniform *uniform = &f->members[resource][i];
        if (uniform->offset < start || uniform->offset >= end)
            continue;
        size_t head = strcspn(uniform->name, "[."), indices = strcspn(uniform->name + head, ".");
        const char *rest = uniform->name + head + indices;
        if (strstr(uniform->name, "][") || uniform->name[strlen(uniform->name) - 1] == ']')
            efc_lowering_refuse(f->lowering, job->interface->resources.items[resource].token,
                                "uniforms that are arrays of arrays", "use one dimension");
        if (uniform->scalar != SMAP_SCALAR_FLOAT && uniform->rows > 1 && uniform->columns > 1 &&
            !uniform->row_major)
            efc_lowering_refuse(f->lowering, job->interface->resources.items[resource].token,
                                "integer matrix uniforms under the column rules", "use an array of vectors");
        name = name ? name : uniform_name(job, resource, uniform->name, (int)head);
        uniform->gl_name =
            efc_arena_printf(job->arena, "%s%.*s%s", name, (int)indices + (*rest == '.'),
                             uniform->name + head, efc_safe_path(job->arena, rest + (*rest == '.')));
    }
    return name;
}

/* The front end splits a vector that packoffset misaligns into scalars. Returns the vector that
 * this member is part of, or NULL. */
static const smap_uniform *split_vector(const flattener *f, uint32_t resource, const efc_inst *block,
                                        uint32_t member)
{
    const efc_ir *ir = f->lowering->ir;
    SpvOp op = efc_ir_def(ir, block->args[member])->op;
    uint32_t offset = efc_ir_member_decoration(ir, block->id, member, SpvDecorationOffset);
    for (uint32_t i = 0;
         (op == SpvOpTypeFloat || op == SpvOpTypeInt) && i < f->lowering->resources[resource].member_count;
         i++) {
        const smap_uniform *uniform = &f->members[resource][i];
        uint32_t components = uniform->rows * uniform->columns;
        if (components > 1 && offset - uniform->offset < components * sizeof(float))
            return uniform;
    }
    return NULL;
}

/* The variable that replaces a member, declared at its first use. */
static uint32_t plain_uniform(flattener *f, uint32_t resource, const efc_inst *block, uint32_t member,
                              uint32_t type)
{
    efc_ir *ir = f->lowering->ir;
    if (!f->uniforms[resource])
        f->uniforms[resource] = EFC_NEW(ir->arena, uint32_t, block->count);
    uint32_t *uniform = &f->uniforms[resource][member];
    if (*uniform)
        return *uniform;
    const char *name = reflect_uniform(f, resource, block, member);
    /* What reflection lacks is padding, which only a copy of the whole block reads. */
    *uniform = efc_ir_variable(ir, name ? SpvStorageClassUniformConstant : SpvStorageClassPrivate, type)->id;
    if (name)
        efc_promise_name(f->lowering, *uniform, name);
    return *uniform;
}

static bool read_plain_uniform(efc_ir *ir, efc_inst *inst, void *user)
{
    flattener *f = user;
    if (!efc_inst_is_chain(inst))
        return true;
    const efc_inst *variable = efc_ir_def(ir, inst->args[0]);
    uint32_t resource = efc_job_resource(f->lowering->job, variable), member;
    if (resource == SMAP_NONE || variable->args[0] != SpvStorageClassUniform)
        return true;
    const efc_inst *block = efc_ir_def(ir, efc_ir_pointee(ir, variable->id));
    efc_ir_constant_value(ir, inst->args[1], &member);
    const smap_uniform *vector = split_vector(f, resource, block, member);
    if (!vector) {
        uint32_t uniform = plain_uniform(f, resource, block, member, block->args[member]);
        return efc_ir_replace(ir, inst, efc_ir_chain(ir, uniform, inst->args + 2, inst->count - 2));
    }
    uint32_t offset = efc_ir_member_decoration(ir, block->id, member, SpvDecorationOffset);
    uint32_t component = (offset - vector->offset) / sizeof(float);
    uint32_t type = efc_ir_vector_type(ir, block->args[member], vector->rows * vector->columns);
    uint32_t uniform = plain_uniform(f, resource, block, member - component, type);
    return efc_ir_replace(ir, inst, efc_ir_chain(ir, uniform, EFC_ARGS(efc_ir_int(ir, component))));
}

void efc_essl100_uniforms(efc_lowering *lowering)
{
    static const SpvDecoration layout[] = {SpvDecorationOffset, SpvDecorationArrayStride,
                                           SpvDecorationMatrixStride, SpvDecorationRowMajor,
                                           SpvDecorationColMajor};
    efc_ir *ir = lowering->ir;
    size_t count = lowering->reflection->resource_count;
    flattener f = {lowering, EFC_NEW(ir->arena, uint32_t *, count),
                   EFC_NEW(ir->arena, smap_uniform *, count)};
    for (size_t i = 0; i < count; i++) {
        smap_resource *resource = &lowering->resources[i];
        f.members[i] = efc_arena_copy(lowering->job->arena, resource->members,
                                      resource->member_count * sizeof(smap_uniform));
        resource->members = f.members[i];
        resource->gl_name = NULL;
    }
    efc_ir_rewrite(ir, read_plain_uniform, &f);
    for (size_t i = 0; i < EFC_COUNT(layout); i++)
        efc_ir_undecorate(ir, 0, layout[i]);
}
