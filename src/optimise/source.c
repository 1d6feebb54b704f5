#include "optimise/source.h"

#include "optimise/types.h"

enum { HEADER_WORDS = 5, BOUND_WORD = 3 };

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

bool opt_decode(opt_source *source, const uint32_t *words, const opt_layout *layout, opt_node *form)
{
    uint32_t length = opt_length(words), first = 1 + layout->result;
    uint32_t literals_at = smaller(length, first + layout->ids);
    uint32_t literal_count = smaller(length - literals_at, layout->literals);
    *form = (opt_node){.op = (uint16_t)opt_opcode(words),
                       .kind = layout->kind,
                       .literals = words + literals_at,
                       .literal_count = literal_count};
    if (layout->result == OPT_TYPED) {
        form->type = source->ids[words[1]].value;
        form->marks = source->ids[words[2]].marks;
    }
    source->operands.count = 0;
    for (uint32_t i = first; i < length; i++) {
        if (i >= literals_at && i < literals_at + literal_count)
            continue;
        opt_node *operand = words[i] < source->bound ? source->ids[words[i]].value : NULL;
        if (!operand)
            return false;
        opt_push(source->ir, &source->operands, operand);
    }
    form->args = source->operands.items;
    form->arg_count = (uint32_t)source->operands.count;
    return layout->result != OPT_TYPED || form->type;
}

/* The first of an id's notes that is this decoration, or NULL. */
static const uint32_t *find_decoration(const opt_source *source, uint32_t id, SpvDecoration decoration)
{
    const opt_instructions *notes = &source->ids[id].notes;
    for (size_t i = 0; i < notes->count; i++)
        if (opt_opcode(notes->items[i]) == SpvOpDecorate && notes->items[i][2] == (uint32_t)decoration)
            return notes->items[i];
    return NULL;
}

static bool read_annotation(opt_source *source, const uint32_t *words)
{
    opt_source_id *target = &source->ids[words[1]];
    uint32_t op = opt_opcode(words);
    EFC_ARENA_PUSH(source->ir->arena, target->notes, words);
    target->named |= op == SpvOpName;
    target->decorated |= op != SpvOpName && op != SpvOpMemberName;
    if (op != SpvOpDecorate)
        return true;
    target->marks |= words[2] == SpvDecorationNoContraction ? OPT_PRECISE : 0;
    target->marks |= words[2] == SpvDecorationRelaxedPrecision ? OPT_RELAXED : 0;
    return words[2] != SpvDecorationNonUniform;
}

static bool is_read_only(const opt_source *source, const opt_node *variable)
{
    const opt_node *block = variable->type->args[0];
    switch (variable->literals[0]) {
    case SpvStorageClassUniform:
        while (block->op == SpvOpTypeArray || block->op == SpvOpTypeRuntimeArray)
            block = block->args[0];
        return find_decoration(source, block->source_id, SpvDecorationBlock);
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
    case SpvStorageClassInput:
        return true;
    default:
        return false;
    }
}

static void read_variable(opt_source *source, opt_node *variable)
{
    variable->read_only = is_read_only(source, variable);
    if (variable->literals[0] == SpvStorageClassPrivate)
        opt_push(source->ir, &source->statics, variable);
    if (variable->literals[0] == SpvStorageClassOutput)
        opt_push(source->ir, &source->kept, variable);
}

/* Whether the declaration is one that only the general layouts of opcodes.c would get wrong. */
static bool is_odd(const opt_node *form)
{
    if (form->op == SpvOpSpecConstantOp)
        return form->literals[0] >= SpvOpVectorShuffle && form->literals[0] <= SpvOpCompositeInsert;
    return form->op == SpvOpTypeVector && form->literals[0] > OPT_MAX_LANES;
}

static opt_node *declare(opt_source *source, opt_node *form, uint32_t id)
{
    if (form->op == SpvOpUndef || form->op == SpvOpConstantNull)
        return opt_zero(source->ir, form->type);
    for (uint32_t i = 0; form->op == SpvOpConstantComposite && i < form->arg_count; i++)
        if (!opt_is_constant(form->args[i]))
            source->unsupported = true;
    if (!form->type)
        opt_measure_type(form);
    form->marks = 0;
    if (!source->ids[id].decorated && form->op != SpvOpTypeStruct && form->op != SpvOpVariable)
        return opt_add(source->ir, form);
    form->source_id = id;
    return opt_new(source->ir, form);
}

static bool read_declaration(opt_source *source, const uint32_t *words)
{
    const opt_layout *layout = opt_layout_of(opt_opcode(words));
    opt_node form;
    if (!layout || layout->kind != OPT_GLOBAL || !opt_decode(source, words, layout, &form) || is_odd(&form))
        return false;
    uint32_t id = words[layout->result];
    opt_node *node = source->ids[id].value = declare(source, &form, id);
    if (form.op == SpvOpVariable)
        read_variable(source, node);
    else if (find_decoration(source, id, SpvDecorationBuiltIn))
        opt_push(source->ir, &source->kept, node); /* the size of a workgroup */
    return true;
}

static bool read_global(opt_source *source, const uint32_t *words)
{
    switch (opt_opcode(words)) {
    case SpvOpCapability:
    case SpvOpExtension:
    case SpvOpMemoryModel:
    case SpvOpExecutionMode:
        EFC_ARENA_PUSH(source->ir->arena, source->preamble, words);
        return true;
    case SpvOpExtInstImport:
        return strcmp((const char *)(words + 2), "GLSL.std.450") == 0;
    case SpvOpEntryPoint:
        if (source->entry_point)
            return false;
        source->entry_point = words;
        return true;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
        if (source->debug)
            EFC_ARENA_PUSH(source->ir->arena, source->texts, words);
        return true;
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpLine:
    case SpvOpNoLine:
        return true;
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpDecorate:
    case SpvOpMemberDecorate:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
        return read_annotation(source, words);
    default:
        return read_declaration(source, words);
    }
}

static void index_functions(opt_source *source, const uint32_t *words, const uint32_t *end)
{
    opt_source_id *function = source->ids, *label = source->ids;
    for (; words < end; words += opt_length(words)) {
        uint32_t op = opt_opcode(words);
        if (op == SpvOpFunction) {
            function = &source->ids[words[2]];
            *function = (opt_source_id){.words = words};
        } else if (op == SpvOpLabel) {
            label = &source->ids[words[1]];
            label->words = words;
        } else if (op == SpvOpLoopMerge) {
            label->loop_merge = words;
        } else if (op == SpvOpPhi) {
            EFC_ARENA_PUSH(source->ir->arena, function->notes, words);
        }
    }
}

bool opt_read(opt_source *source)
{
    const uint32_t *words = source->module.words + HEADER_WORDS;
    const uint32_t *end = source->module.words + source->module.count;
    source->bound = source->module.words[BOUND_WORD];
    source->ids = EFC_NEW(source->ir->arena, opt_source_id, source->bound);
    for (; words < end && opt_opcode(words) != SpvOpFunction; words += opt_length(words))
        if (!read_global(source, words))
            return false;
    index_functions(source, words, end);
    return source->entry_point && !source->unsupported;
}
