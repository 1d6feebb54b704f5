#include "translate/es_varyings.h"

#include "translate/feature.h"
#include "translate/identifiers.h"
#include "translate/polyfill.h"

typedef struct clipping {
    efc_lowering *lowering;
    uint32_t array; /* the built-in, made private; or 0 */
    efc_words varyings;
} clipping;

static uint32_t clip_element(efc_ir *ir, const clipping *clip, uint32_t index)
{
    return efc_ir_chain(ir, clip->array, EFC_ARGS(efc_ir_int(ir, index)));
}

static void write_distances(efc_ir *ir, void *user)
{
    const clipping *clip = user;
    for (uint32_t i = 0; i < clip->varyings.count; i++)
        efc_ir_store(ir, clip->varyings.items[i], efc_ir_load(ir, clip_element(ir, clip, i)));
}

static void read_distances(efc_ir *ir, void *user)
{
    const clipping *clip = user;
    uint32_t declared = efc_ir_part_count(ir, efc_ir_pointee(ir, clip->array));
    for (uint32_t i = 0; i < clip->varyings.count && i < declared; i++)
        efc_ir_store(ir, clip_element(ir, clip, i), efc_ir_load(ir, clip->varyings.items[i]));
}

static void discard_clipped(efc_ir *ir, void *user)
{
    static const efc_polyfill discard = {"Clip", "if (a < 0.0) discard;"};
    const clipping *clip = user;
    for (size_t i = 0; i < clip->varyings.count; i++)
        efc_polyfill_call(clip->lowering, &discard, efc_ir_global(ir, SpvOpTypeVoid, 0, NULL, 0),
                          EFC_ARGS(efc_ir_load(ir, clip->varyings.items[i])));
}

static void emulate_clipping(efc_lowering *lowering)
{
    const efc_translate_job *job = lowering->job;
    efc_ir *ir = lowering->ir;
    bool vertex = job->interface->stage == SMAP_STAGE_VS;
    efc_inst *builtin = efc_ir_builtin(ir, SpvBuiltInClipDistance);
    clipping clip = {lowering, builtin ? builtin->id : 0, {0}};
    if (builtin) {
        efc_ir_undecorate(ir, builtin->id, SpvDecorationBuiltIn);
        efc_ir_set_storage(ir, builtin, SpvStorageClassPrivate);
    }
    uint32_t count =
        vertex ? efc_ir_part_count(ir, efc_ir_pointee(ir, clip.array)) : job->slots->clip_distance_count;
    for (uint32_t i = 0; i < count; i++) {
        SpvStorageClass storage = vertex ? SpvStorageClassOutput : SpvStorageClassInput;
        uint32_t varying = efc_ir_variable(ir, storage, efc_ir_float_type(ir))->id;
        efc_promise_name(lowering, varying, efc_arena_printf(ir->arena, "efcClipDistance%u", i));
        EFC_ARENA_PUSH(ir->arena, clip.varyings, varying);
    }
    lowering->reflection->clip_distance_count = 0;
    if (vertex) {
        efc_ir_on_exit(ir, write_distances, &clip);
        return;
    }
    if (builtin)
        efc_ir_on_entry(ir, read_distances, &clip);
    /* Discarding last keeps derivatives defined, but a clipped pixel must not write to memory. */
    bool writes = false;
    for (uint32_t i = 0; i < lowering->reflection->resource_count; i++)
        writes = writes || (lowering->resources[i].used && lowering->resources[i].writable);
    (writes ? efc_ir_on_entry : efc_ir_on_exit)(ir, discard_clipped, &clip);
}

/* The rasteriser interpolates v / w and divides by the interpolated 1 / w. So a varying that is
 * multiplied by w before, and by that 1 / w after, is interpolated linearly on the screen. */
typedef struct scaling {
    uint32_t from, to, position;
} scaling;

static void copy_scaled_by_w(efc_ir *ir, void *user)
{
    const scaling *copy = user;
    uint32_t w = efc_ir_load(ir, efc_ir_chain(ir, copy->position, EFC_ARGS(efc_ir_int(ir, 3))));
    uint32_t value = efc_ir_load(ir, copy->from), type = efc_ir_def(ir, value)->type;
    SpvOp op = efc_ir_part_count(ir, type) > 1 ? SpvOpVectorTimesScalar : SpvOpFMul;
    efc_ir_store(ir, copy->to, efc_ir_emit(ir, op, type, EFC_ARGS(value, w)));
}

static uint32_t position_variable(efc_ir *ir, bool vertex)
{
    SpvBuiltIn builtin = vertex ? SpvBuiltInPosition : SpvBuiltInFragCoord;
    const efc_inst *variable = efc_ir_builtin(ir, builtin);
    if (!variable) {
        variable = efc_ir_variable(ir, vertex ? SpvStorageClassOutput : SpvStorageClassInput,
                                   efc_ir_vector_type(ir, efc_ir_float_type(ir), 4));
        efc_ir_decorate(ir, variable->id, SpvDecorationBuiltIn, builtin);
    }
    return variable->id;
}

static void emulate_no_perspective(efc_ir *ir)
{
    for (size_t i = 0, count = ir->globals.count; i < count; i++) {
        efc_inst *inner = ir->globals.items[i];
        if (inner->op != SpvOpVariable ||
            efc_ir_decoration(ir, inner->id, SpvDecorationNoPerspective) == SMAP_NONE)
            continue;
        bool vertex = inner->args[0] == SpvStorageClassOutput;
        efc_ir_undecorate(ir, inner->id, SpvDecorationNoPerspective);
        uint32_t outer = efc_ir_wrap_interface(ir, inner, efc_ir_pointee(ir, inner->id))->id;
        scaling copy = {vertex ? inner->id : outer, vertex ? outer : inner->id,
                        position_variable(ir, vertex)};
        (vertex ? efc_ir_on_exit : efc_ir_on_entry)(ir, copy_scaled_by_w, &copy);
    }
}

void efc_emulate_es_varyings(efc_lowering *lowering)
{
    if (efc_job_needs(lowering->job, EFC_FEATURE_CLIP_DISTANCE))
        emulate_clipping(lowering);
    if (efc_job_needs(lowering->job, EFC_FEATURE_NO_PERSPECTIVE))
        emulate_no_perspective(lowering->ir);
}
