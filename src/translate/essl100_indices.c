/* WebGL 1 allows any index into a vertex shader's uniforms, and elsewhere only expressions of
 * constants and loop counters. */
#include "translate/essl100.h"

/* The most elements that one access may choose between, and the deepest expression of counters. */
enum { MOST_CHOICES = 1024, DEEPEST_EXPRESSION = 8 };

typedef struct indexer {
    efc_lowering *lowering;
    efc_counters *counters;
    uint32_t block; /* the label of the one at hand */
} indexer;

static const char *induction_text(const indexer *x, uint32_t phi)
{
    efc_arena *arena = x->lowering->ir->arena;
    for (size_t i = 0; i < x->counters->inductions.count; i++) {
        efc_induction induction = x->counters->inductions.items[i];
        if (induction.phi != phi || !x->counters->loops.items[induction.loop].holds[x->block])
            continue;
        if (induction.first == 0 && induction.step == 1)
            return efc_arena_printf(arena, "efcLoop%u", induction.loop);
        return efc_arena_printf(arena, "(%d + efcLoop%u * %d)", induction.first, induction.loop,
                                induction.step);
    }
    return NULL;
}

/* The value as an expression of constants and counters, or NULL. */
static const char *counter_text(const indexer *x, uint32_t id, int depth)
{
    const efc_ir *ir = x->lowering->ir;
    const efc_inst *def = efc_ir_def(ir, id);
    uint32_t value;
    if (efc_ir_constant_value(ir, id, &value))
        return efc_arena_printf(ir->arena, "%d", (int32_t)value);
    if (def->op == SpvOpPhi)
        return induction_text(x, id);
    if (def->op == SpvOpBitcast || def->op == SpvOpCopyObject)
        return counter_text(x, def->args[0], depth);
    const char *sign = def->op == SpvOpIAdd   ? "+"
                       : def->op == SpvOpISub ? "-"
                       : def->op == SpvOpIMul ? "*"
                       : def->op == SpvOpSDiv ? "/"
                                              : NULL;
    if (!sign || depth == DEEPEST_EXPRESSION)
        return NULL;
    const char *left = counter_text(x, def->args[0], depth + 1),
               *right = counter_text(x, def->args[1], depth + 1);
    return left && right ? efc_arena_printf(ir->arena, "(%s %s %s)", left, sign, right) : NULL;
}

/* SPIRV-Cross never moves an undefined value into a temporary, as it might an expression. */
static uint32_t placeholder(indexer *x, const char *text)
{
    efc_ir *ir = x->lowering->ir;
    uint32_t id = efc_ir_add(ir, &ir->globals, SpvOpUndef, efc_ir_int_type(ir), NULL, 0)->id;
    efc_ir_name(ir, id, SMAP_NONE, efc_arena_printf(ir->arena, "efcIndex%zu", x->counters->indices.count));
    EFC_ARENA_PUSH(ir->arena, x->counters->indices, text);
    return id;
}

/* One access chain, whose run-time indices are replaced by each of their values in turn. */
typedef struct access {
    uint32_t variable;
    uint32_t *indices;
    uint32_t *sizes; /* of what each run-time index chooses from; 0 for the others */
    uint32_t count;
} access;

static uint32_t test(efc_ir *ir, SpvOp op, uint32_t index, uint32_t value)
{
    return efc_ir_emit(ir, op, efc_ir_bool_type(ir), EFC_ARGS(index, efc_ir_int(ir, value)));
}

static uint32_t choose(efc_ir *ir, uint32_t condition, uint32_t then, uint32_t otherwise)
{
    return efc_ir_emit(ir, SpvOpSelect, efc_ir_def(ir, then)->type, EFC_ARGS(condition, then, otherwise));
}

/* Chooses by halves, as compilers limit the depth of an expression. */
static uint32_t choose_among(efc_ir *ir, uint32_t index, const uint32_t *values, uint32_t low, uint32_t high)
{
    if (high - low == 1)
        return values[low];
    uint32_t middle = (low + high) / 2, below = choose_among(ir, index, values, low, middle);
    uint32_t above = choose_among(ir, index, values, middle, high);
    return choose(ir, test(ir, SpvOpSLessThan, index, middle), below, above);
}

static uint32_t load_from(efc_ir *ir, const access *a, uint32_t level)
{
    if (level == a->count)
        return efc_ir_load(ir, efc_ir_chain(ir, a->variable, a->indices, a->count));
    if (a->sizes[level] == 0)
        return load_from(ir, a, level + 1);
    uint32_t index = a->indices[level], *values = EFC_NEW(ir->arena, uint32_t, a->sizes[level]);
    for (uint32_t i = 0; i < a->sizes[level]; i++) {
        a->indices[level] = efc_ir_int(ir, i);
        values[i] = load_from(ir, a, level + 1);
    }
    a->indices[level] = index;
    return choose_among(ir, index, values, 0, a->sizes[level]);
}

/* `condition` is 0 for "always". */
static void store_to(efc_ir *ir, const access *a, uint32_t level, uint32_t value, uint32_t condition)
{
    if (level == a->count) {
        uint32_t pointer = efc_ir_chain(ir, a->variable, a->indices, a->count);
        efc_ir_store(ir, pointer, condition ? choose(ir, condition, value, efc_ir_load(ir, pointer)) : value);
        return;
    }
    if (a->sizes[level] == 0)
        store_to(ir, a, level + 1, value, condition);
    uint32_t index = a->indices[level];
    for (uint32_t i = 0; i < a->sizes[level]; i++) {
        uint32_t chosen = test(ir, SpvOpIEqual, index, i);
        if (condition)
            chosen = efc_ir_emit(ir, SpvOpLogicalAnd, efc_ir_bool_type(ir), EFC_ARGS(condition, chosen));
        a->indices[level] = efc_ir_int(ir, i);
        store_to(ir, a, level + 1, value, chosen);
    }
    a->indices[level] = index;
}

/* Returns false if the chain may stay as it is. */
static bool plan_access(indexer *x, const efc_inst *chain, access *a)
{
    efc_ir *ir = x->lowering->ir;
    if (x->lowering->job->interface->stage == SMAP_STAGE_VS &&
        efc_ir_def(ir, chain->type)->args[0] == SpvStorageClassUniformConstant)
        return false;
    uint32_t count = chain->count - 1, type = efc_ir_pointee(ir, chain->args[0]), choices = 1;
    *a = (access){chain->args[0], efc_arena_copy(ir->arena, chain->args + 1, count * sizeof(uint32_t)),
                  EFC_NEW(ir->arena, uint32_t, count), count};
    bool changed = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t member;
        if (!efc_ir_constant_value(ir, a->indices[i], &member)) {
            const char *text = counter_text(x, a->indices[i], 0);
            if (text)
                a->indices[i] = placeholder(x, text);
            else
                a->sizes[i] = efc_ir_part_count(ir, type);
            changed = true;
        }
        choices *= a->sizes[i] ? a->sizes[i] : 1;
        if (choices > MOST_CHOICES) {
            efc_lowering_refuse(x->lowering, SMAP_NONE, "a run-time index into more than 1024 elements",
                                "index by a loop's counter or read a texture");
            return false;
        }
        type = efc_ir_part_type(ir, type, member);
    }
    return changed;
}

static bool index_vector(efc_ir *ir, efc_inst *inst)
{
    uint32_t vector = inst->args[0], index = inst->args[inst->count - 1], parts[4] = {0};
    uint32_t count = efc_ir_part_count(ir, efc_ir_def(ir, vector)->type);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = efc_ir_extract(ir, vector, i);
        if (inst->op == SpvOpVectorInsertDynamic)
            parts[i] = choose(ir, test(ir, SpvOpIEqual, index, i), inst->args[1], parts[i]);
    }
    if (inst->op == SpvOpVectorExtractDynamic)
        return efc_ir_replace(ir, inst, choose_among(ir, index, parts, 0, count));
    efc_ir_change(ir, inst, SpvOpCompositeConstruct, parts, count);
    return true;
}

static bool replace_indices(efc_ir *ir, efc_inst *inst, void *user)
{
    indexer *x = user;
    access a;
    if (inst->op == SpvOpLabel && inst->id < x->counters->label_limit)
        x->block = inst->id;
    if (inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic)
        return index_vector(ir, inst);
    if ((inst->op != SpvOpLoad && inst->op != SpvOpStore) ||
        !efc_inst_is_chain(efc_ir_def(ir, inst->args[0])) ||
        !plan_access(x, efc_ir_def(ir, inst->args[0]), &a))
        return true;
    if (inst->op == SpvOpLoad)
        return efc_ir_replace(ir, inst, load_from(ir, &a, 0));
    store_to(ir, &a, 0, inst->args[1], 0);
    return false;
}

void efc_essl100_indices(efc_lowering *lowering, efc_counters *counters)
{
    efc_ir_rewrite(lowering->ir, replace_indices, &(indexer){lowering, counters, 0});
}
