#include "optimise/emit.h"

#include "optimise/types.h"

static void put_word(opt_emitter *out, efc_words *section, uint32_t word)
{
    EFC_ARENA_PUSH(out->source->ir->arena, *section, word);
}

void opt_put(opt_emitter *out, efc_words *section, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_word(out, section, words[i]);
}

size_t opt_begin(opt_emitter *out, efc_words *section, uint32_t op)
{
    put_word(out, section, op);
    return section->count - 1;
}

void opt_end(opt_emitter *out, efc_words *section, size_t start)
{
    if (section->count - start > UINT16_MAX)
        out->fault = "an array or a switch is too long for one SPIR-V instruction";
    section->items[start] |= (uint32_t)(section->count - start) << SpvWordCountShift;
}

void opt_put_instruction(opt_emitter *out, efc_words *section, uint32_t op, const uint32_t *operands,
                         size_t count)
{
    size_t start = opt_begin(out, section, op);
    opt_put(out, section, operands, count);
    opt_end(out, section, start);
}

static bool is_stored_in(const opt_node *node, SpvStorageClass storage)
{
    return node->op == SpvOpVariable && node->literals[0] == (uint32_t)storage;
}

static bool is_varying(const opt_node *node)
{
    return is_stored_in(node, SpvStorageClassInput) || is_stored_in(node, SpvStorageClassOutput);
}

/* Resources, their blocks and specialisation constants are the decorated declarations that are no varyings.
 */
static void annotate(opt_emitter *out, const opt_node *node)
{
    const opt_source_id *source = &out->source->ids[node->source_id];
    bool is_own = node->kind == OPT_GLOBAL && !is_stored_in(node, SpvStorageClassFunction);
    bool keeps_names = out->source->debug || (is_own && source->decorated && !is_varying(node));
    for (size_t i = 0; i < source->notes.count; i++) {
        const uint32_t *words = source->notes.items[i];
        bool is_name = opt_opcode(words) == SpvOpName || opt_opcode(words) == SpvOpMemberName;
        if (is_name ? !keeps_names : !is_own)
            continue;
        efc_words *section = is_name ? &out->names : &out->decorations;
        opt_put(out, section, words, opt_length(words));
        section->items[section->count - opt_length(words) + 1] = node->id;
    }
    if (node->marks & OPT_PRECISE)
        OPT_PUT(out, &out->decorations, SpvOpDecorate, node->id, SpvDecorationNoContraction);
    if (node->marks & OPT_RELAXED)
        OPT_PUT(out, &out->decorations, SpvOpDecorate, node->id, SpvDecorationRelaxedPrecision);
}

static void check(opt_emitter *out, const opt_node *node)
{
    bool holds_handle = node->type && node->type->opaque;
    if (holds_handle && node->op == SpvOpUndef)
        out->fault = "a texture or sampler variable is used before it is given a value";
    else if (holds_handle &&
             (node->op == SpvOpPhi || node->op == SpvOpSelect || is_stored_in(node, SpvStorageClassFunction)))
        out->fault =
            "a texture or sampler is chosen at run time; sample in each branch, or choose by a keyword";
    out->indexes_handles |= node->op == SpvOpAccessChain &&
                            is_stored_in(opt_resolve(node->args[0]), SpvStorageClassUniformConstant) &&
                            !opt_is_constant(opt_resolve(node->args[1]));
    uint32_t operands = opt_image_operands(node);
    out->has_free_offset |= operands & (SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetsMask);
    if ((operands & SpvImageOperandsOffsetMask) && node->op != SpvOpImageGather &&
        node->op != SpvOpImageDrefGather)
        out->fault = "a texel offset is not a constant; add it to the coordinate instead";
}

static void number(opt_emitter *out, opt_node *node)
{
    node->id = out->bound++;
    annotate(out, node);
}

/* Its operands must have ids. */
static void put_node(opt_emitter *out, efc_words *section, const opt_node *node)
{
    bool is_glsl = node->op >= OPT_GLSL;
    const opt_layout *layout = opt_layout_of(is_glsl ? SpvOpExtInst : node->op);
    size_t start = opt_begin(out, section, is_glsl ? SpvOpExtInst : node->op);
    if (layout->result == OPT_TYPED)
        put_word(out, section, node->type->id);
    if (layout->result != OPT_NO_RESULT)
        put_word(out, section, node->id);
    if (is_glsl)
        opt_put(out, section, (uint32_t[]){OPT_GLSL_SET_ID, node->op - OPT_GLSL}, 2);
    for (uint32_t i = 0; i <= node->arg_count; i++) {
        if (i == layout->ids)
            opt_put(out, section, node->literals, node->literal_count);
        if (i < node->arg_count)
            put_word(out, section, node->args[i]->id);
    }
    opt_end(out, section, start);
}

static void number_operands(opt_emitter *out, const opt_node *node)
{
    if (node->type)
        opt_id(out, node->type);
    for (uint32_t i = 0; i < node->arg_count; i++)
        opt_id(out, node->args[i]);
}

uint32_t opt_id(opt_emitter *out, opt_node *node)
{
    /* SPIR-V wants a texture and a sampler combined in the block that uses them. */
    bool is_pair = node->op == SpvOpSampledImage;
    if (node->id && (!is_pair || node->label == out->block))
        return node->id;
    check(out, node);
    if (node->kind > OPT_HOISTED && !is_pair) {
        number(out, node);
        return node->id;
    }
    number_operands(out, node);
    number(out, node);
    node->label = out->block;
    if (is_varying(node))
        put_word(out, &out->interface, node->id);
    efc_words *section = node->kind == OPT_HOISTED ? &out->handles : &out->declarations;
    put_node(out,
             is_pair                                       ? &out->code
             : is_stored_in(node, SpvStorageClassFunction) ? &out->variables
                                                           : section,
             node);
    return node->id;
}

void opt_emit_line(opt_emitter *out, const opt_node *node)
{
    if (!node->line || node->line == out->line)
        return;
    out->line = node->line;
    OPT_PUT(out, &out->code, SpvOpLine, out->string_ids[node->line[1]], node->line[2], node->line[3]);
}

void opt_emit(opt_emitter *out, opt_node *node)
{
    if (node->op == SpvOpSampledImage)
        return;
    opt_emit_line(out, node);
    number_operands(out, node);
    if (node->type)
        opt_id(out, node);
    else
        check(out, node);
    put_node(out, &out->code, node);
}
