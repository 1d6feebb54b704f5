/* Variants of a shader share most of their instructions. If those also get the same ids, and so the
 * same names in text, a compressor stores them once. An id therefore comes from a hash of what the
 * instruction does and of its near ancestors. More ancestors would spread each difference between
 * two variants further; fewer would leave more instructions alike. */
#include "spirv/ir.h"

enum { GENERATIONS = 2, SMALLEST_RANGE = 1 << 14, MOST_REPEATS = 64 };

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static uint64_t hash_instruction(const efc_inst *inst, const uint64_t *hashes)
{
    uint64_t hash = mix(inst->op, hashes[inst->type]);
    for (uint32_t i = 0; i < inst->count; i++)
        hash = mix(hash, efc_inst_arg_is_id(inst, i) ? hashes[inst->args[i]] : inst->args[i]);
    return hash;
}

/* A global's hash covers all that it is made of, and its decorations. */
static void hash_globals(const efc_ir *ir, uint64_t *hashes)
{
    uint64_t *decorated = EFC_NEW(ir->arena, uint64_t, ir->defs.count);
    for (size_t i = 0; i < ir->decorations.count; i++)
        decorated[ir->decorations.items[i]->args[0]] += hash_instruction(ir->decorations.items[i], hashes);
    const efc_insts *sections[] = {&ir->header, &ir->debug, &ir->globals};
    for (size_t s = 0; s < EFC_COUNT(sections); s++)
        for (size_t i = 0; i < sections[s]->count; i++) {
            const efc_inst *inst = sections[s]->items[i];
            if (inst->id)
                hashes[inst->id] = mix(hash_instruction(inst, hashes), decorated[inst->id]);
        }
}

/* Makes each hash in the code cover one more generation. A label stands for what follows it. */
static void deepen(const efc_ir *ir, uint64_t *hashes, uint64_t *next)
{
    for (size_t i = ir->code.count; i-- > 0;) {
        const efc_inst *inst = ir->code.items[i];
        next[i] = inst->op == SpvOpLabel ? mix(SpvOpLabel, next[i + 1]) : hash_instruction(inst, hashes);
    }
    for (size_t i = 0; i < ir->code.count; i++)
        if (ir->code.items[i]->id)
            hashes[ir->code.items[i]->id] = next[i];
}

uint32_t *efc_ir_stable_ids(const efc_ir *ir)
{
    uint64_t *hashes = EFC_NEW(ir->arena, uint64_t, ir->defs.count);
    uint64_t *scratch = EFC_NEW(ir->arena, uint64_t, ir->code.count + 1);
    hash_globals(ir, hashes);
    for (int i = 0; i < GENERATIONS; i++)
        deepen(ir, hashes, scratch);

    size_t range = SMALLEST_RANGE;
    while (range < 2 * (ir->globals.count + ir->code.count))
        range *= 2;
    bool *taken = EFC_NEW(ir->arena, bool, range);
    uint32_t *ids = EFC_NEW(ir->arena, uint32_t, ir->defs.count);
    const efc_insts *sections[] = {&ir->header, &ir->debug, &ir->globals, &ir->code};
    taken[0] = true;
    for (size_t s = 0; s < EFC_COUNT(sections); s++)
        for (size_t i = 0; i < sections[s]->count; i++) {
            uint32_t id = sections[s]->items[i]->id;
            if (!id)
                continue;
            uint64_t hash = hashes[id];
            /* Equal instructions take successive hashes. Past a point, their place speeds the search. */
            for (size_t tries = 0; taken[hash % range]; tries++)
                hash = mix(hash, tries < MOST_REPEATS ? 1 : i);
            taken[hash % range] = true;
            ids[id] = (uint32_t)(hash % range);
        }
    return ids;
}

uint32_t *efc_ir_dense_ids(const efc_ir *ir)
{
    uint32_t *ids = EFC_NEW(ir->arena, uint32_t, ir->defs.count), next = 1;
    const efc_insts *sections[] = {&ir->header, &ir->debug, &ir->globals, &ir->code};
    for (size_t s = 0; s < EFC_COUNT(sections); s++)
        for (size_t i = 0; i < sections[s]->count; i++)
            if (sections[s]->items[i]->id)
                ids[sections[s]->items[i]->id] = next++;
    return ids;
}
