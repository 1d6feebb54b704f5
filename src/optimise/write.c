#include "optimise/write.h"

#include "optimise/emit.h"
#include "optimise/loops.h"
#include "optimise/tree.h"
#include "optimise/types.h"

static void write_statements(opt_emitter *out, opt_node *const *statements, size_t count);

static void start_block(opt_emitter *out, uint32_t label)
{
    OPT_PUT(out, &out->code, SpvOpLabel, label);
    out->block = label;
    out->line = NULL;
}

static void branch_to(opt_emitter *out, uint32_t label)
{
    OPT_PUT(out, &out->code, SpvOpBranch, label);
}

/* Notes that the current block takes this jump, and returns the label that it goes to. */
static uint32_t take_jump(opt_emitter *out, opt_node *jump)
{
    jump->label = out->block;
    return jump->join->label;
}

/* `entry` is the loop whose head this is, or NULL. */
static void write_phis(opt_emitter *out, const opt_join *join, const opt_node *entry)
{
    for (size_t i = 0; i < join->phis.count; i++) {
        opt_node *phi = join->phis.items[i];
        uint32_t type = opt_id(out, phi->type), id = opt_id(out, phi);
        size_t start = opt_begin(out, &out->code, SpvOpPhi);
        opt_put(out, &out->code, (uint32_t[]){type, id}, 2);
        for (size_t from = entry ? 0 : 1; from <= join->jumps.count; from++) {
            const opt_node *jump = from ? join->jumps.items[from - 1] : entry;
            /* A handle here is a fault, which has been noted, and asking for its id might write code. */
            opt_put(out, &out->code,
                    (uint32_t[]){phi->type->opaque ? 0 : opt_id(out, jump->args[i]), jump->label}, 2);
        }
        opt_end(out, &out->code, start);
    }
}

static void write_exit(opt_emitter *out, const opt_join *exit)
{
    start_block(out, exit->label);
    write_phis(out, exit, NULL);
    if (!exit->jumps.count)
        opt_put_instruction(out, &out->code, SpvOpUnreachable, NULL, 0);
}

/* An `if`, a switch or a block, which is a switch with only a default. */
static void write_selection(opt_emitter *out, opt_node *node)
{
    opt_construct *construct = node->construct;
    size_t count = construct->arms.count;
    uint32_t *labels = EFC_NEW(out->source->ir->arena, uint32_t, count);
    uint32_t selector = opt_id(out, node->arg_count ? node->args[0] : opt_int(out->source->ir, 0));
    uint32_t exit = construct->exit.label = out->bound++;
    /* One empty arm needs no block, but in a switch SPIRV-Cross wants that to be the default. */
    bool may_skip = node->op != OPT_BLOCK;
    for (size_t i = 0; i < count; i++) {
        opt_node *first = opt_arm_body(node, i)->items[0];
        bool skipped = may_skip && opt_jumps_to(first, &construct->exit);
        labels[i] = skipped ? take_jump(out, first) : out->bound++;
        may_skip = !skipped && node->op == OPT_IF;
    }
    OPT_PUT(out, &out->code, SpvOpSelectionMerge, exit, construct->control);
    size_t start = opt_begin(out, &out->code, node->op == OPT_IF ? SpvOpBranchConditional : SpvOpSwitch);
    opt_put(out, &out->code, &selector, 1);
    opt_put(out, &out->code, labels, node->op == OPT_IF ? 2 : 1);
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < construct->arms.items[i].cases.count; c++)
            opt_put(out, &out->code, (uint32_t[]){construct->arms.items[i].cases.items[c], labels[i]}, 2);
    opt_end(out, &out->code, start);
    for (size_t i = 0; i < count; i++)
        if (labels[i] != exit) {
            start_block(out, labels[i]);
            write_statements(out, opt_arm_body(node, i)->items, opt_arm_body(node, i)->count);
        }
    write_exit(out, &construct->exit);
}

static void write_loop(opt_emitter *out, opt_node *node)
{
    opt_construct *loop = node->construct;
    const opt_list *body = opt_arm_body(node, 0);
    opt_node *repeat = opt_last(body);
    size_t leaving, test_at = opt_find_loop_test(node, &leaving), first = 0, end = body->count - 1;
    uint32_t header = out->bound++, start = out->bound++, exit = loop->exit.label = out->bound++;
    node->label = out->block;
    repeat->label = out->bound++;
    branch_to(out, header);
    start_block(out, header);
    write_phis(out, &loop->head, node);
    if (test_at < body->count) {
        const opt_node *test = body->items[test_at];
        write_statements(out, body->items, test_at);
        uint32_t condition = opt_id(out, test->args[0]);
        take_jump(out, opt_last(opt_arm_body(test, leaving)));
        OPT_PUT(out, &out->code, SpvOpLoopMerge, exit, repeat->label, loop->control);
        OPT_PUT(out, &out->code, SpvOpBranchConditional, condition, leaving ? start : exit,
                leaving ? exit : start);
        first = test_at + 1;
    } else {
        OPT_PUT(out, &out->code, SpvOpLoopMerge, exit, repeat->label, loop->control);
        branch_to(out, start);
    }
    size_t step_at = end > first && body->items[end - 1] == loop->step ? end - 1 : end;
    start_block(out, start);
    write_statements(out, body->items + first, step_at - first);
    branch_to(out, repeat->label);
    start_block(out, repeat->label);
    write_statements(out, body->items + step_at, end - step_at);
    branch_to(out, header);
    write_exit(out, &loop->exit);
}

static void write_statements(opt_emitter *out, opt_node *const *statements, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        opt_node *node = statements[i];
        if (node->kind == OPT_CONTROL)
            opt_emit_line(out, node);
        if (node->op == OPT_JUMP)
            branch_to(out, take_jump(out, node));
        else if (node->op == OPT_LOOP)
            write_loop(out, node);
        else if (opt_is_construct(node))
            write_selection(out, node);
        else
            opt_emit(out, node);
    }
}

static void append(opt_emitter *out, efc_words *section, efc_words words)
{
    opt_put(out, section, words.items, words.count);
}

/* Copies an instruction, and returns the copy for ids to be changed in. */
static uint32_t *copy(opt_emitter *out, efc_words *section, const uint32_t *words)
{
    opt_put(out, section, words, opt_length(words));
    return section->items + section->count - opt_length(words);
}

static efc_words write_texts(opt_emitter *out)
{
    const opt_source *source = out->source;
    efc_words texts = {0};
    if (source->debug)
        out->string_ids = EFC_NEW(source->ir->arena, uint32_t, source->bound);
    for (size_t i = 0; source->debug && i < source->texts.count; i++) {
        uint32_t *words = copy(out, &texts, source->texts.items[i]);
        if (opt_opcode(words) == SpvOpString) {
            out->string_ids[words[1]] = out->bound;
            words[1] = out->bound++;
        } else if (opt_opcode(words) == SpvOpSource && opt_length(words) > 3) {
            words[3] = out->string_ids[words[3]];
        }
    }
    return texts;
}

static void copy_preamble(opt_emitter *out, efc_words *head, SpvOp op)
{
    for (size_t i = 0; i < out->source->preamble.count; i++) {
        const uint32_t *words = out->source->preamble.items[i];
        if (opt_opcode(words) != (uint32_t)op ||
            (op == SpvOpCapability && words[1] == SpvCapabilityImageGatherExtended && !out->has_free_offset))
            continue;
        uint32_t *copied = copy(out, head, words);
        if (op == SpvOpExecutionMode)
            copied[1] = OPT_FUNCTION_ID;
    }
}

static void put_string(opt_emitter *out, efc_words *section, const char *text)
{
    size_t count = strlen(text) / sizeof(uint32_t) + 1;
    uint32_t *words = EFC_NEW(out->source->ir->arena, uint32_t, count);
    opt_put(out, section, memcpy(words, text, strlen(text)), count);
}

static efc_words write_head(opt_emitter *out)
{
    const opt_source *source = out->source;
    efc_words head = {0};
    opt_put(out, &head, source->module.words, 3);
    opt_put(out, &head, (uint32_t[]){out->bound, 0}, 2);
    copy_preamble(out, &head, SpvOpCapability);
    copy_preamble(out, &head, SpvOpExtension);
    size_t start = opt_begin(out, &head, SpvOpExtInstImport);
    opt_put(out, &head, (uint32_t[]){OPT_GLSL_SET_ID}, 1);
    put_string(out, &head, "GLSL.std.450");
    opt_end(out, &head, start);
    copy_preamble(out, &head, SpvOpMemoryModel);
    start = opt_begin(out, &head, SpvOpEntryPoint);
    opt_put(out, &head, (uint32_t[]){source->entry_point[1], OPT_FUNCTION_ID}, 2);
    put_string(out, &head, (const char *)(source->entry_point + 3));
    append(out, &head, out->interface);
    opt_end(out, &head, start);
    copy_preamble(out, &head, SpvOpExecutionMode);
    return head;
}

opt_written opt_write(const opt_source *source, efc_arena *arena)
{
    opt_emitter out = {.source = source, .bound = OPT_FIRST_FREE_ID};
    efc_words texts = write_texts(&out), opening = {0};
    const uint32_t *function = source->ids[source->entry_point[2]].words;
    uint32_t result_type = opt_id(&out, source->ids[function[1]].value);
    uint32_t function_type = opt_id(&out, source->ids[function[4]].value);
    OPT_PUT(&out, &opening, SpvOpFunction, result_type, OPT_FUNCTION_ID, 0, function_type);
    out.block = out.bound++;
    OPT_PUT(&out, &opening, SpvOpLabel, out.block);
    for (size_t i = 0; i < source->kept.count; i++)
        opt_id(&out, source->kept.items[i]);
    write_statements(&out, source->ir->body.items, source->ir->body.count);
    opt_put_instruction(&out, &out.code, SpvOpFunctionEnd, NULL, 0);

    efc_words sections[] = {write_head(&out), texts,         out.names,   out.decorations, out.declarations,
                            opening,          out.variables, out.handles, out.code};
    size_t count = 0;
    for (size_t i = 0; i < EFC_COUNT(sections); i++)
        count += sections[i].count;
    uint32_t *words = EFC_NEW(arena, uint32_t, count);
    opt_written written = {{words, count}, out.fault, out.indexes_handles};
    for (size_t i = 0; i < EFC_COUNT(sections); words += sections[i++].count)
        if (sections[i].count)
            memcpy(words, sections[i].items, sections[i].count * sizeof *words);
    return written;
}
