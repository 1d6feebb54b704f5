#include "translate/linkage.h"

/* A variable that the code uses, and the wider one that the other stage sees. */
typedef struct widening {
    uint32_t inner, outer;
} widening;

/* Copies the components that both have, and zeroes the rest. */
static void copy_resized(efc_ir *ir, uint32_t to, uint32_t from)
{
    uint32_t type = efc_ir_pointee(ir, to), count = efc_ir_part_count(ir, type);
    uint32_t available = efc_ir_part_count(ir, efc_ir_pointee(ir, from));
    uint32_t value = efc_ir_load(ir, from), parts[4] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i >= available)
            parts[i] = efc_ir_zero(ir, efc_ir_scalar_of(ir, type));
        else
            parts[i] = available == 1 ? value : efc_ir_extract(ir, value, i);
    }
    efc_ir_store(ir, to,
                 count == 1 ? parts[0] : efc_ir_emit(ir, SpvOpCompositeConstruct, type, parts, count));
}

static void read_wide_input(efc_ir *ir, void *user)
{
    const widening *pair = user;
    copy_resized(ir, pair->inner, pair->outer);
}

static void write_wide_output(efc_ir *ir, void *user)
{
    const widening *pair = user;
    copy_resized(ir, pair->outer, pair->inner);
}

/* EvaluateAttribute* must name the input itself, so it evaluates the wide one and drops the rest. */
static bool interpolate_wide_input(efc_ir *ir, efc_inst *inst, void *user)
{
    const widening *pair = user;
    enum GLSLstd450 op = efc_ir_extended_op(ir, inst);
    if (op < GLSLstd450InterpolateAtCentroid || op > GLSLstd450InterpolateAtOffset ||
        efc_ir_root(ir, inst->args[2])->id != pair->inner)
        return true;
    const efc_inst *pointer = efc_ir_def(ir, inst->args[2]);
    inst->args[2] = pair->outer;
    uint32_t wide = efc_ir_emit(ir, SpvOpExtInst, efc_ir_pointee(ir, pair->outer), inst->args, inst->count);
    uint32_t count = efc_ir_part_count(ir, inst->type);
    if (efc_inst_is_chain(pointer))
        efc_ir_change(ir, inst, SpvOpVectorExtractDynamic, EFC_ARGS(wide, pointer->args[1]));
    else if (count == 1)
        efc_ir_change(ir, inst, SpvOpCompositeExtract, EFC_ARGS(wide, 0));
    else
        efc_ir_change(ir, inst, SpvOpVectorShuffle, (const uint32_t[]){wide, wide, 0, 1, 2}, 2 + count);
    return true;
}

efc_inst *efc_widen_variable(efc_ir *ir, efc_inst *variable, uint32_t components)
{
    uint32_t type = efc_ir_pointee(ir, variable->id);
    if (efc_ir_part_count(ir, type) >= components)
        return variable;
    bool input = variable->args[0] == SpvStorageClassInput;
    efc_inst *outer =
        efc_ir_wrap_interface(ir, variable, efc_ir_vector_type(ir, efc_ir_scalar_of(ir, type), components));
    widening pair = {variable->id, outer->id};
    if (input) {
        efc_ir_on_entry(ir, read_wide_input, &pair);
        efc_ir_rewrite(ir, interpolate_wide_input, &pair);
    } else {
        efc_ir_on_exit(ir, write_wide_output, &pair);
    }
    return outer;
}

static void set_interpolation(efc_ir *ir, const efc_inst *variable, uint32_t interpolation)
{
    static const struct {
        uint32_t bit;
        SpvDecoration decoration;
    } modifiers[] = {{EFC_FLAT, SpvDecorationFlat},
                     {EFC_NO_PERSPECTIVE, SpvDecorationNoPerspective},
                     {EFC_CENTROID, SpvDecorationCentroid},
                     {EFC_PER_SAMPLE, SpvDecorationSample}};
    for (size_t i = 0; i < EFC_COUNT(modifiers); i++) {
        if (interpolation & modifiers[i].bit)
            efc_ir_decorate(ir, variable->id, modifiers[i].decoration, SMAP_NONE);
        else
            efc_ir_undecorate(ir, variable->id, modifiers[i].decoration);
    }
    if (interpolation & EFC_PER_SAMPLE)
        efc_ir_require(ir, SpvCapabilitySampleRateShading);
}

/* Returns the variable that the other stage sees. */
static uint32_t link_varying(efc_ir *ir, efc_inst *variable, const efc_varying *varying,
                             efc_varying_slot slot)
{
    uint32_t interpolation = slot.interpolation;
    if (varying->scalar != SMAP_SCALAR_FLOAT || interpolation & EFC_FLAT)
        interpolation = EFC_FLAT;
    if (interpolation & EFC_PER_SAMPLE)
        interpolation &= ~(uint32_t)EFC_CENTROID;
    variable = efc_widen_variable(ir, variable, slot.components);
    efc_ir_decorate(ir, variable->id, SpvDecorationLocation, slot.location);
    set_interpolation(ir, variable, interpolation);
    return variable->id;
}

static uint32_t output_index(const efc_interface *interface, uint32_t location)
{
    for (uint32_t i = 0; interface->stage == SMAP_STAGE_PS && i < interface->outputs.count; i++)
        if (interface->outputs.items[i].semantic_index == location)
            return i;
    return location;
}

static uint32_t push_constants_index(const efc_interface *interface)
{
    for (uint32_t i = 0; i < interface->resources.count; i++)
        if (interface->resources.items[i].shape.kind == SMAP_RESOURCE_PUSH_CONSTANTS)
            return i;
    return SMAP_NONE;
}

static void find_variable(efc_translate_job *job, const efc_ir *ir, const efc_inst *variable)
{
    const efc_interface *interface = job->interface;
    SpvStorageClass storage = (SpvStorageClass)variable->args[0];
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput) {
        uint32_t location = efc_ir_decoration(ir, variable->id, SpvDecorationLocation);
        if (storage == SpvStorageClassInput && location < interface->inputs.count)
            job->inputs[location] = variable->id;
        if (storage == SpvStorageClassOutput && output_index(interface, location) < interface->outputs.count)
            job->outputs[output_index(interface, location)] = variable->id;
        return;
    }
    uint32_t index = efc_ir_decoration(ir, variable->id, SpvDecorationBinding);
    if (storage == SpvStorageClassPushConstant && index == SMAP_NONE)
        index = push_constants_index(interface);
    if (index < interface->resources.count) {
        job->resource_by_id[variable->id] = index;
        job->resource_used[index] = true;
    }
}

static void find_variables(efc_translate_job *job, const efc_ir *ir)
{
    const efc_interface *interface = job->interface;
    job->id_count = ir->defs.count;
    job->resource_by_id = EFC_NEW(job->scratch, uint32_t, job->id_count);
    memset(job->resource_by_id, 0xff, job->id_count * sizeof *job->resource_by_id);
    job->resource_used = EFC_NEW(job->scratch, bool, interface->resources.count);
    job->inputs = EFC_NEW(job->scratch, uint32_t, interface->inputs.count);
    job->outputs = EFC_NEW(job->scratch, uint32_t, interface->outputs.count);
    for (size_t i = 0; i < ir->globals.count; i++)
        if (ir->globals.items[i]->op == SpvOpVariable)
            find_variable(job, ir, ir->globals.items[i]);
}

void efc_link_variables(efc_translate_job *job, efc_ir *ir)
{
    const efc_interface *interface = job->interface;
    const efc_slots *slots = job->slots;
    bool vertex = interface->stage == SMAP_STAGE_VS;
    find_variables(job, ir);
    for (size_t i = 0; i < interface->inputs.count; i++) {
        if (job->inputs[i] && vertex)
            efc_ir_decorate(ir, job->inputs[i], SpvDecorationLocation, slots->inputs[i].location);
        else if (job->inputs[i])
            job->inputs[i] = link_varying(ir, efc_ir_def(ir, job->inputs[i]), &interface->inputs.items[i],
                                          slots->inputs[i]);
    }
    for (size_t i = 0; vertex && i < interface->outputs.count; i++)
        if (job->outputs[i])
            job->outputs[i] = link_varying(ir, efc_ir_def(ir, job->outputs[i]), &interface->outputs.items[i],
                                           slots->outputs[i]);
}

static void bind(efc_lowering *lowering, efc_inst *variable, const efc_resource_slot *slot)
{
    efc_ir *ir = lowering->ir;
    uint32_t set = SMAP_NONE, binding = SMAP_NONE;
    if (lowering->target != SMAP_TARGET_SPIRV && variable->args[0] == SpvStorageClassPushConstant)
        efc_ir_set_storage(ir, variable, SpvStorageClassUniform);
    if (lowering->target == SMAP_TARGET_MSL) {
        binding = slot->msl_index;
    } else if (efc_lowering_for(lowering, EFC_GLSL430 | EFC_ESSL310)) {
        binding = slot->gl_index;
    } else if (lowering->target == SMAP_TARGET_SPIRV && variable->args[0] != SpvStorageClassPushConstant) {
        set = slot->set;
        binding = slot->binding;
    }
    efc_ir_undecorate(ir, variable->id, SpvDecorationDescriptorSet);
    efc_ir_undecorate(ir, variable->id, SpvDecorationBinding);
    if (set != SMAP_NONE)
        efc_ir_decorate(ir, variable->id, SpvDecorationDescriptorSet, set);
    if (binding != SMAP_NONE)
        efc_ir_decorate(ir, variable->id, SpvDecorationBinding, binding);
}

void efc_link_bindings(efc_lowering *lowering)
{
    for (size_t i = 0; i < lowering->ir->globals.count; i++) {
        efc_inst *variable = lowering->ir->globals.items[i];
        uint32_t resource = efc_job_resource(lowering->job, variable);
        if (resource != SMAP_NONE)
            bind(lowering, variable, &lowering->job->slots->resources[resource]);
    }
}

static bool negate_y(efc_ir *ir, efc_inst *inst, void *position)
{
    if (inst->op != SpvOpStore || inst->args[0] != ((const efc_inst *)position)->id)
        return true;
    uint32_t type = efc_ir_pointee(ir, inst->args[0]), one = efc_ir_float(ir, 1);
    uint32_t signs =
        efc_ir_global(ir, SpvOpConstantComposite, type, EFC_ARGS(one, efc_ir_float(ir, -1), one, one));
    inst->args[1] = efc_ir_emit(ir, SpvOpFMul, type, EFC_ARGS(inst->args[1], signs));
    return true;
}

void efc_flip_position(efc_ir *ir)
{
    efc_inst *position = efc_ir_builtin(ir, SpvBuiltInPosition);
    if (position)
        efc_ir_rewrite(ir, negate_y, position);
}

static void write_point_size(efc_ir *ir, void *user)
{
    (void)user;
    uint32_t size = efc_ir_variable(ir, SpvStorageClassOutput, efc_ir_float_type(ir))->id;
    efc_ir_decorate(ir, size, SpvDecorationBuiltIn, SpvBuiltInPointSize);
    efc_ir_store(ir, size, efc_ir_float(ir, 1));
}

void efc_default_point_size(efc_ir *ir)
{
    if (ir->entry->args[0] == SpvExecutionModelVertex && !efc_ir_builtin(ir, SpvBuiltInPointSize))
        efc_ir_on_entry(ir, write_point_size, NULL);
}

static bool read_zero(efc_ir *ir, efc_inst *inst, void *variable)
{
    return inst->op != SpvOpLoad || inst->args[0] != ((const efc_inst *)variable)->id ||
           efc_ir_replace(ir, inst, efc_ir_zero(ir, inst->type));
}

void efc_zero_base_instance(efc_ir *ir)
{
    efc_inst *base = efc_ir_builtin(ir, SpvBuiltInBaseInstance);
    if (base)
        efc_ir_rewrite(ir, read_zero, base);
}
