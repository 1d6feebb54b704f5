#include "translate/polyfill.h"

#include "translate/polish.h"

enum { MOST_PARAMETERS = 4 };

/* A letter or two that tell a function's overloads apart. */
static void append_type_code(const efc_ir *ir, uint32_t type, efc_buf *name)
{
    const efc_inst *def = efc_ir_def(ir, type);
    if (def->op == SpvOpTypeVector || def->op == SpvOpTypeMatrix) {
        append_type_code(ir, def->args[0], name);
        efc_buf_printf(name, "%u", def->args[1]);
    } else if (def->op == SpvOpTypeInt) {
        efc_buf_putc(name, def->args[1] ? 'i' : 'u');
    } else {
        efc_buf_putc(name, def->op == SpvOpTypeFloat ? 'f' : 'x');
    }
}

/* `signature` is the result's type and then the parameters'. */
static uint32_t declare_stub(efc_lowering *lowering, const char *name, const uint32_t *signature,
                             size_t count)
{
    efc_ir *ir = lowering->ir;
    efc_insts *code = &lowering->stub_code;
    uint32_t type = efc_ir_global(ir, SpvOpTypeFunction, 0, signature, count);
    uint32_t id =
        efc_ir_add(ir, code, SpvOpFunction, signature[0], EFC_ARGS(SpvFunctionControlMaskNone, type))->id;
    efc_ir_name(ir, id, SMAP_NONE, name);
    for (size_t i = 1; i < count; i++) {
        uint32_t value = efc_ir_add(ir, code, SpvOpFunctionParameter, signature[i], NULL, 0)->id;
        efc_ir_name(ir, value, SMAP_NONE, efc_arena_printf(ir->arena, "efc_%c", (int)('a' + i - 1)));
    }
    efc_ir_add(ir, code, SpvOpLabel, 0, NULL, 0);
    efc_ir_add(ir, code, SpvOpUnreachable, 0, NULL, 0);
    efc_ir_add(ir, code, SpvOpFunctionEnd, 0, NULL, 0);
    return id;
}

uint32_t efc_polyfill_call(efc_lowering *lowering, const efc_polyfill *function, uint32_t type,
                           const uint32_t *args, size_t count)
{
    efc_ir *ir = lowering->ir;
    uint32_t signature[1 + MOST_PARAMETERS] = {type}, call[1 + MOST_PARAMETERS] = {0};
    efc_buf text = {0};
    efc_buf_printf(&text, "efc%s_", function->name);
    for (size_t i = 0; i < count; i++) {
        signature[1 + i] = efc_ir_def(ir, args[i])->type;
        call[1 + i] = args[i];
    }
    for (size_t i = 0; i <= count; i++)
        append_type_code(ir, signature[i], &text);
    const char *name = efc_keep_text(ir->arena, &text);

    for (size_t i = 0; i < lowering->stubs.count; i++)
        if (strcmp(lowering->stubs.items[i].name, name) == 0)
            call[0] = lowering->stubs.items[i].id;
    if (!call[0]) {
        call[0] = declare_stub(lowering, name, signature, 1 + count);
        EFC_ARENA_PUSH(ir->arena, lowering->stubs, (efc_stub){call[0], name, function->body});
    }
    return efc_ir_emit(ir, SpvOpFunctionCall, type, call, 1 + count);
}

static uint32_t apply_rule(efc_lowering *lowering, const efc_polyfill_rule *rule, uint32_t type,
                           const uint32_t *args, size_t count)
{
    efc_ir *ir = lowering->ir;
    uint32_t components = efc_ir_part_count(ir, type), results[4] = {0};
    if (!rule->per_component || components == 1)
        return efc_polyfill_call(lowering, &rule->function, type, args, count);
    for (uint32_t c = 0; c < components; c++) {
        uint32_t scalars[MOST_PARAMETERS] = {0};
        for (size_t i = 0; i < count; i++)
            scalars[i] = efc_ir_extract(ir, args[i], c);
        results[c] = efc_polyfill_call(lowering, &rule->function, efc_ir_scalar_of(ir, type), scalars, count);
    }
    return efc_ir_emit(ir, SpvOpCompositeConstruct, type, results, components);
}

static bool replace_gather(efc_lowering *lowering, efc_inst *inst)
{
    efc_ir *ir = lowering->ir;
    uint32_t mask = efc_inst_image_mask(inst);
    if (lowering->target == SMAP_TARGET_GLSL430 ||
        (lowering->target == SMAP_TARGET_ESSL310 && !(mask & SpvImageOperandsOffsetMask)))
        return true;
    uint32_t offset = mask ? inst->args[4] : efc_ir_zero(ir, efc_ir_vector_type(ir, efc_ir_int_type(ir), 2));
    const efc_polyfill *function = efc_polyfill_gather(
        efc_ir_image_type(ir, inst->args[0])->args[EFC_IMAGE_ARRAYED], inst->op == SpvOpImageDrefGather);
    return efc_ir_replace(ir, inst,
                          efc_polyfill_call(lowering, function, inst->type,
                                            EFC_ARGS(inst->args[0], inst->args[1], inst->args[2], offset)));
}

static bool replace_instruction(efc_ir *ir, efc_inst *inst, void *user)
{
    static const SpvOp derivatives[] = {SpvOpDPdx, SpvOpDPdy, SpvOpFwidth};
    efc_lowering *lowering = user;
    enum GLSLstd450 op = efc_ir_extended_op(ir, inst);
    if (inst->op >= SpvOpDPdxFine && inst->op <= SpvOpFwidthCoarse) {
        inst->op = derivatives[(inst->op - SpvOpDPdxFine) % EFC_COUNT(derivatives)];
        return true;
    }
    if (inst->op == SpvOpImageGather || inst->op == SpvOpImageDrefGather)
        return replace_gather(lowering, inst);
    if (op == GLSLstd450Fma && lowering->target != SMAP_TARGET_GLSL430) {
        uint32_t product = efc_ir_emit(ir, SpvOpFMul, inst->type, inst->args + 2, 2);
        efc_ir_change(ir, inst, SpvOpFAdd, EFC_ARGS(product, inst->args[4]));
        return true;
    }
    if (op == GLSLstd450Determinant && lowering->target == SMAP_TARGET_ESSL100) {
        const efc_polyfill *function = efc_polyfill_determinant(efc_ir_type_of(ir, inst->args[2])->args[1]);
        return efc_ir_replace(ir, inst, efc_polyfill_call(lowering, function, inst->type, inst->args + 2, 1));
    }
    const efc_polyfill_rule *rule = inst->type ? efc_polyfill_rule_for(inst->op, op, lowering->target) : NULL;
    if (!rule)
        return true;
    uint32_t skipped = inst->op == SpvOpExtInst ? 2 : 0;
    return efc_ir_replace(
        ir, inst, apply_rule(lowering, rule, inst->type, inst->args + skipped, inst->count - skipped));
}

void efc_polyfill_instructions(efc_lowering *lowering)
{
    efc_ir *ir = lowering->ir;
    efc_ir_rewrite(ir, replace_instruction, lowering);
    for (size_t i = 0; i < lowering->stub_code.count; i++)
        EFC_ARENA_PUSH(ir->arena, ir->code, lowering->stub_code.items[i]);
}

/* The parameters were "efc_a" and so on, since SPIRV-Cross renames one that hides a uniform. */
static void append_signature(efc_buf *out, const char *start, const char *end)
{
    for (const char *at = start; at < end; at++) {
        if (efc_starts_with(at, "efc_"))
            at += strlen("efc_");
        efc_buf_putc(out, *at);
    }
}

static void append_body(efc_buf *out, const char *body, efc_str type)
{
    efc_buf_puts(out, "\n{\n    ");
    for (const char *at = body; *at; at++) {
        if (*at == '$')
            efc_buf_append(out, type.data, type.size);
        else
            efc_buf_putc(out, *at);
        if (*at == '\n')
            efc_buf_puts(out, "    ");
    }
}

/* A function is defined before its first call, so the first mention is the signature. */
static char *fill_stub(efc_arena *arena, const efc_stub *stub, char *text)
{
    const char *name = strstr(text, efc_arena_printf(arena, " %s(", stub->name));
    if (!name)
        return text;
    const char *type = name;
    while (type[-1] != '\n' && type[-1] != ' ')
        type--;
    efc_buf out = {0};
    efc_buf_append(&out, text, (size_t)(name - text));
    append_signature(&out, name, strchr(name, '\n'));
    append_body(&out, stub->body, (efc_str){type, (size_t)(name - type)});
    efc_buf_puts(&out, strstr(name, "\n}\n"));
    return efc_keep_text(arena, &out);
}

char *efc_polyfill_text(const efc_lowering *lowering, char *text)
{
    for (size_t i = 0; i < lowering->stubs.count; i++)
        text = fill_stub(lowering->ir->arena, &lowering->stubs.items[i], text);
    return text;
}
