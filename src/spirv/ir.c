#define SPV_ENABLE_UTILITY_CODE
#include "spirv/ir.h"

/* The header's function is `inline`; this makes its one external definition. */
// NOLINTNEXTLINE(readability-redundant-declaration)
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum { HEADER_WORDS = 5, VERSION_WORD = 1, BOUND_WORD = 3 };

static efc_insts *section_for(efc_ir *ir, SpvOp op)
{
    if (ir->code.count > 0)
        return &ir->code;
    switch (op) {
    case SpvOpFunction:
        return &ir->code;
    case SpvOpCapability:
    case SpvOpExtension:
    case SpvOpExtInstImport:
    case SpvOpMemoryModel:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
        return &ir->header;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpModuleProcessed:
        return &ir->debug;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        return &ir->decorations;
    default:
        return &ir->globals;
    }
}

static size_t count_instructions(efc_module module)
{
    size_t count = 0;
    for (size_t at = HEADER_WORDS; at < module.count; at += module.words[at] >> SpvWordCountShift)
        count++;
    return count;
}

efc_ir *efc_ir_read(efc_arena *arena, efc_module module)
{
    uint32_t *words = efc_arena_copy(arena, module.words, module.count * sizeof *words);
    size_t count = count_instructions(module), bound = words[BOUND_WORD], room = bound + 64;
    efc_ir *ir = EFC_NEW(arena, efc_ir, 1);
    ir->arena = arena;
    ir->version = words[VERSION_WORD];
    ir->defs = (efc_insts){EFC_NEW(arena, efc_inst *, room), bound, room};
    ir->aliases = (efc_words){EFC_NEW(arena, uint32_t, room), bound, room};
    ir->code = (efc_insts){EFC_NEW(arena, efc_inst *, count), 0, count};

    efc_inst *inst = EFC_NEW(arena, efc_inst, count);
    for (uint32_t *at = words + HEADER_WORDS; at < words + module.count; inst++) {
        uint32_t *end = at + (*at >> SpvWordCountShift);
        bool has_id, has_type;
        inst->op = (SpvOp)(*at++ & SpvOpCodeMask);
        SpvHasResultAndType(inst->op, &has_id, &has_type);
        inst->type = has_type ? *at++ : 0;
        inst->id = has_id ? *at++ : 0;
        inst->args = at;
        inst->count = (uint32_t)(end - at);
        at = end;
        if (has_id)
            ir->defs.items[inst->id] = inst;
        if (inst->op == SpvOpEntryPoint)
            ir->entry = inst;
        efc_insts *section = section_for(ir, inst->op);
        EFC_ARENA_PUSH(arena, *section, inst);
    }
    return ir;
}

static uint32_t word_count(const efc_inst *inst)
{
    return 1 + (inst->type != 0) + (inst->id != 0) + inst->count;
}

static uint32_t *write_instruction(uint32_t *at, const efc_inst *inst, const uint32_t *new_ids)
{
    *at++ = word_count(inst) << SpvWordCountShift | inst->op;
    if (inst->type)
        *at++ = new_ids ? new_ids[inst->type] : inst->type;
    if (inst->id)
        *at++ = new_ids ? new_ids[inst->id] : inst->id;
    for (uint32_t i = 0; i < inst->count; i++)
        *at++ = new_ids && efc_inst_arg_is_id(inst, i) ? new_ids[inst->args[i]] : inst->args[i];
    return at;
}

efc_module efc_ir_write(const efc_ir *ir, efc_arena *arena, const uint32_t *new_ids)
{
    const efc_insts *sections[] = {&ir->header, &ir->debug, &ir->decorations, &ir->globals, &ir->code};
    size_t count = HEADER_WORDS;
    for (size_t s = 0; s < EFC_COUNT(sections); s++)
        for (size_t i = 0; i < sections[s]->count; i++)
            count += word_count(sections[s]->items[i]);

    uint32_t *words = EFC_NEW(arena, uint32_t, count), *at = words + HEADER_WORDS;
    words[0] = SpvMagicNumber;
    words[VERSION_WORD] = ir->version;
    for (uint32_t id = 0; id < ir->defs.count; id++) {
        uint32_t written = new_ids ? new_ids[id] : id;
        if (written >= words[BOUND_WORD])
            words[BOUND_WORD] = written + 1;
    }
    for (size_t s = 0; s < EFC_COUNT(sections); s++)
        for (size_t i = 0; i < sections[s]->count; i++)
            at = write_instruction(at, sections[s]->items[i], new_ids);
    return (efc_module){words, count};
}

void efc_ir_change(efc_ir *ir, efc_inst *inst, SpvOp op, const uint32_t *args, size_t count)
{
    uint32_t *copy = EFC_NEW(ir->arena, uint32_t, count + 1);
    if (args)
        memcpy(copy, args, count * sizeof *args);
    inst->op = op;
    inst->args = copy;
    inst->count = (uint32_t)count;
}

efc_inst *efc_ir_add(efc_ir *ir, efc_insts *section, SpvOp op, uint32_t type, const uint32_t *args,
                     size_t count)
{
    efc_inst *inst = EFC_NEW(ir->arena, efc_inst, 1);
    bool has_id, has_type;
    SpvHasResultAndType(op, &has_id, &has_type);
    efc_ir_change(ir, inst, op, args, count);
    inst->type = type;
    if (has_id) {
        inst->id = (uint32_t)ir->defs.count;
        EFC_ARENA_PUSH(ir->arena, ir->defs, inst);
        EFC_ARENA_PUSH(ir->arena, ir->aliases, 0);
    }
    if (section)
        EFC_ARENA_PUSH(ir->arena, *section, inst);
    return inst;
}

void efc_ir_sweep(efc_insts *section)
{
    size_t kept = 0;
    for (size_t i = 0; i < section->count; i++)
        if (section->items[i]->op != SpvOpNop)
            section->items[kept++] = section->items[i];
    section->count = kept;
}
