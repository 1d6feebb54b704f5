/* Expressions, statements and functions. */
#include "frontend/emit.h"

#include "frontend/rewrite.h"

#include <math.h>

/* How tightly an expression must bind to need no parentheses. Binary operators lie between. */
enum { ANY = -2, ASSIGNMENT = -1, CHOICE = 0, POSTFIX = 12 };

static void put_expr(hl_unit *u, hl_text *text, hl_expr *e, int context);

static void put(hl_text *text, const char *piece)
{
    efc_buf_puts(&text->body, piece);
}

static void put_arguments(hl_unit *u, hl_text *text, hl_expr *const *args, size_t count)
{
    put(text, "(");
    for (size_t i = 0; i < count; i++) {
        put(text, i ? "," : "");
        put_expr(u, text, args[i], ASSIGNMENT);
    }
    put(text, ")");
}

/* glslang nests commas to the left, so a long list is halved to keep its tree shallow. */
static void put_sequence(hl_unit *u, hl_text *text, hl_expr *const *args, size_t count)
{
    enum { LONGEST = 8 };
    if (count <= LONGEST) {
        put_arguments(u, text, args, count);
        return;
    }
    put(text, "(");
    put_sequence(u, text, args, count / 2);
    put(text, ",");
    put_sequence(u, text, args + count / 2, count - count / 2);
    put(text, ")");
}

/* Whether glslang sees nothing of this node but its argument. */
static bool is_transparent(hl_unit *u, hl_text *text, const hl_expr *e)
{
    return (e->kind == HL_CONVERT || e->kind == HL_CONSTRUCT) && e->count == 1 && !hl_is_aggregate(e->type) &&
           strcmp(hl_type_text(u, text, e->type), hl_type_text(u, text, e->args[0]->type)) == 0;
}

static hl_expr *simplified(hl_unit *u, hl_text *text, hl_expr *e)
{
    for (hl_expr *before = NULL; e != before;) {
        before = e;
        e = is_transparent(u, text, e) ? e->args[0] : hl_rewrite(u, e);
    }
    return e;
}

static int binding_of(const hl_expr *e)
{
    switch (e->kind) {
    case HL_CONSTANT:
        return e->type->components == 1 && signbit(hl_value(e, 0)) ? ANY : POSTFIX;
    case HL_ASSIGN:
        return ASSIGNMENT;
    case HL_SELECT:
    case HL_UNARY: /* so that it never comes straight after another sign */
        return CHOICE;
    case HL_BINARY:
        return (int)hl_operators[e->op].precedence;
    default:
        return POSTFIX;
    }
}

static void put_path(hl_unit *u, hl_text *text, const hl_expr *e)
{
    put_expr(u, text, e->args[0], POSTFIX);
    if (e->kind == HL_MEMBER) {
        put(text, ".");
        hl_put_name(&text->body, 'm', e->field);
    } else if (e->kind == HL_SWIZZLE) {
        put(text, ".");
        for (uint32_t i = 0; i < e->type->components; i++)
            efc_buf_putc(&text->body, "xyzw"[e->picks[i]]);
    } else {
        put(text, "[");
        put_expr(u, text, e->args[1], ASSIGNMENT);
        put(text, "]");
    }
}

static void put_operation(hl_unit *u, hl_text *text, const hl_expr *e)
{
    if (e->kind == HL_UNARY) {
        put(text, hl_operators[e->op].text);
        put_expr(u, text, e->args[0], POSTFIX);
    } else if (e->kind == HL_SELECT) {
        for (size_t i = 0; i < 3; i++) {
            put(text, i == 1 ? "?" : i == 2 ? ":" : "");
            put_expr(u, text, e->args[i], CHOICE + 1);
        }
    } else {
        int binding = binding_of(e);
        put_expr(u, text, e->args[0], binding);
        put(text, e->kind == HL_ASSIGN ? "=" : hl_operators[e->op].text);
        put_expr(u, text, e->args[1], binding + (e->kind != HL_ASSIGN));
    }
}

static void put_call(hl_unit *u, hl_text *text, const hl_expr *e)
{
    bool is_method = e->kind == HL_METHOD;
    if (is_method || e->kind == HL_NATIVE)
        hl_add_prototype(u, text, e);
    if (is_method) {
        put_expr(u, text, e->args[0], POSTFIX);
        put(text, ".");
    }
    if (e->kind == HL_CALL)
        hl_put_name(&text->body, 'n', e->callee->id);
    else
        put(text,
            e->kind == HL_CONVERT || e->kind == HL_CONSTRUCT ? hl_type_text(u, text, e->type) : e->name);
    put_arguments(u, text, e->args + is_method, e->count - is_method);
}

static void put_node(hl_unit *u, hl_text *text, hl_expr *e)
{
    if (e->kind == HL_CONSTANT) {
        hl_put_constant(u, text, &text->body, e);
    } else if (e->kind == HL_VARIABLE) {
        hl_put_variable(u, text, e->variable);
    } else if (hl_is_path(e) || e->kind == HL_SUBSCRIPT) {
        put_path(u, text, e);
    } else if (e->kind >= HL_UNARY && e->kind <= HL_ASSIGN) {
        put_operation(u, text, e);
    } else if (e->kind == HL_SEQUENCE) {
        put_sequence(u, text, e->args, e->count);
    } else if (e->kind == HL_DISCARD_IF) {
        hl_expr *sign = hl_select(u, e->args[0], hl_number(u, HL_FLOAT, -1), hl_number(u, HL_FLOAT, 1));
        put_call(u, text, hl_native(u, HL_NATIVE, "clip", e->type, &sign, 1));
    } else {
        put_call(u, text, e);
    }
}

/* glslang's own min16float would spread low precision to the floats that it meets. */
static bool should_relax(const hl_unit *u, const hl_expr *e)
{
    bool computes =
        (e->kind >= HL_UNARY && e->kind <= HL_SELECT) || e->kind == HL_NATIVE || e->kind == HL_METHOD;
    return u->program->half_is_mediump && computes && hl_is_linear(e->type) && hl_is_half(e->type->scalar);
}

static void put_expr(hl_unit *u, hl_text *text, hl_expr *e, int context)
{
    e = simplified(u, text, e);
    bool relaxes = should_relax(u, e),
         encloses = relaxes || (context > ASSIGNMENT && binding_of(e) < context);
    if (relaxes && !(text->relaxed_sizes & 1U << e->type->components)) {
        const char *type = hl_type_text(u, text, e->type);
        efc_buf_printf(&text->globals, "%s " HL_RELAX "(const %s x){return x;}", type, type);
        text->relaxed_sizes |= 1U << e->type->components;
    }
    if (encloses)
        put(text, relaxes ? HL_RELAX "(" : "(");
    put_node(u, text, e);
    if (encloses)
        put(text, ")");
}

/* ---- Statements ---- */

static void put_list(hl_unit *u, hl_text *text, const hl_stmt *list);

static void put_effects(hl_unit *u, hl_text *text, hl_expr *e)
{
    e = e->kind == HL_POSTFIX ? e->args[1] : e;
    if (e->kind == HL_ASSIGN && e->args[1]->kind == HL_CONSTANT && hl_is_object(hl_innermost(e->type)))
        return;
    if (e->kind != HL_ASSIGN && e->kind != HL_SEQUENCE && !e->effects)
        return;
    e = simplified(u, text, e);
    if (e->kind == HL_DISCARD_IF) {
        put(text, "if");
        put_arguments(u, text, e->args, 1);
        put(text, "discard;");
    } else if (e->kind == HL_ASSIGN || e->kind == HL_CALL ||
               (e->type->kind == HL_VOID && e->kind != HL_SEQUENCE)) {
        put_expr(u, text, e, ANY);
        put(text, ";");
    } else {
        for (uint32_t i = 0; i < e->count; i++)
            put_effects(u, text, e->args[i]);
    }
}

static void put_block(hl_unit *u, hl_text *text, const hl_stmt *list)
{
    put(text, "{");
    put_list(u, text, list);
    put(text, "}");
}

static void put_headed(hl_unit *u, hl_text *text, const char *keyword, const hl_stmt *stmt)
{
    put(text, keyword);
    put_arguments(u, text, &stmt->value, 1);
}

static void put_loop(hl_unit *u, hl_text *text, const hl_stmt *stmt)
{
    put(text, "for(;");
    if (stmt->value)
        put_expr(u, text, stmt->value, ANY);
    put(text, ";");
    if (stmt->step)
        put_expr(u, text, stmt->step->kind == HL_POSTFIX ? stmt->step->args[1] : stmt->step, ANY);
    put(text, ")");
    put_block(u, text, stmt->body);
}

static void put_statement(hl_unit *u, hl_text *text, const hl_stmt *stmt)
{
    static const char *const keywords[] = {[HL_CASE] = "case ",
                                           [HL_BREAK] = "break",
                                           [HL_CONTINUE] = "continue",
                                           [HL_DISCARD] = "discard",
                                           [HL_RETURN] = "return "};
    if (stmt->control && stmt->kind >= HL_IF && stmt->kind <= HL_SWITCH)
        put(text, stmt->control);
    if (stmt->kind == HL_EVALUATE) {
        put_effects(u, text, stmt->value);
    } else if (stmt->kind == HL_COMPOUND) {
        put_list(u, text, stmt->body);
    } else if (stmt->kind == HL_IF || stmt->kind == HL_SWITCH) {
        put_headed(u, text, stmt->kind == HL_IF ? "if" : "switch", stmt);
        put_block(u, text, stmt->body);
        put(text, stmt->otherwise ? "else" : "");
        if (stmt->otherwise)
            put_block(u, text, stmt->otherwise);
    } else if (stmt->kind == HL_LOOP) {
        put_loop(u, text, stmt);
    } else if (stmt->kind == HL_DO) {
        put(text, "do");
        put_block(u, text, stmt->body);
        put_headed(u, text, "while", stmt);
        put(text, ";");
    } else {
        put(text, stmt->kind == HL_CASE && !stmt->value ? "default" : keywords[stmt->kind]);
        if (stmt->value)
            put_expr(u, text, stmt->value, ASSIGNMENT);
        put(text, stmt->kind == HL_CASE ? ":" : ";");
    }
}

static void start_line(hl_unit *u, hl_text *text, efc_buf *out, const hl_token *token)
{
    u->at = token;
    efc_buf_putc(out, '\n');
    HL_PUSH(u, text->line_tokens, token ? token->at : SMAP_NONE);
}

static void put_list(hl_unit *u, hl_text *text, const hl_stmt *list)
{
    for (; list; list = list->next) {
        if (list->kind != HL_COMPOUND)
            start_line(u, text, &text->body, list->token);
        put_statement(u, text, list);
    }
}

/* ---- Functions ---- */

static void put_parameter(hl_unit *u, hl_text *text, hl_variable *parameter)
{
    const hl_type *type = parameter->type;
    uint32_t direction = parameter->decl ? parameter->decl->modifiers & (HL_IN | HL_OUT) : 0;
    parameter->id = hl_new_entity(u, text, (hl_entity){.variable = parameter});
    /* A const parameter is passed by value, which leaves the optimiser less to do. */
    bool by_value = parameter->storage == HL_PARAMETER && !(direction & HL_OUT) && !type->has_objects &&
                    !type->has_arrays;
    const char *name = hl_type_text(u, text, parameter->type);
    const char *qualifier = by_value                                                 ? "const "
                            : direction == (HL_IN | HL_OUT)                          ? "inout "
                            : direction == HL_OUT || parameter->storage == HL_OUTPUT ? "out "
                                                                                     : "";
    bool is_copied = by_value && parameter->writes;
    efc_buf_printf(&text->code, "%s%s%s %c%u%s%s", parameter->prefix ? parameter->prefix : "", qualifier,
                   name, is_copied ? 'p' : 'n', parameter->id, parameter->semantic ? ":" : "",
                   parameter->semantic ? parameter->semantic : "");
    if (is_copied)
        efc_buf_printf(&text->locals, "%s n%u=p%u;", name, parameter->id, parameter->id);
}

static void put_main_header(hl_unit *u, hl_text *text)
{
    const uint32_t *size = u->interface->workgroup_size;
    if (u->program->stage == SMAP_STAGE_CS)
        efc_buf_printf(&text->code, "[numthreads(%u,%u,%u)]", size[0], size[1], size[2]);
    if (u->program->stage == SMAP_STAGE_PS && u->entry->decl.modifiers & HL_EARLY_DEPTH)
        efc_buf_puts(&text->code, "[earlydepthstencil]");
    efc_buf_puts(&text->code, "void main(");
}

static void put_function(hl_unit *u, hl_text *text, hl_instance *instance)
{
    const hl_function *function = instance->function;
    hl_type *result = function ? function->decl.type : u->void_type;
    text->instance = instance;
    efc_buf_truncate(&text->locals, 0);
    efc_buf_truncate(&text->body, 0);
    start_line(u, text, &text->code, (function ? function : u->entry)->decl.token);
    instance->id = hl_new_entity(u, text, (hl_entity){.function = function});
    if (function)
        efc_buf_printf(&text->code, "%s n%u(", hl_type_text(u, text, result), instance->id);
    else
        put_main_header(u, text);
    for (size_t i = 0; i < instance->parameters.count; i++) {
        efc_buf_puts(&text->code, i ? "," : "");
        put_parameter(u, text, instance->parameters.items[i]);
    }
    if (!function) {
        put_list(u, text, hl_copy_written_uniforms(u));
        put_list(u, text, u->start_up.first);
    }
    put_list(u, text, instance->body.first);
    efc_buf_puts(&text->code, "){");
    efc_buf_append(&text->code, text->locals.data, text->locals.size);
    efc_buf_append(&text->code, text->body.data, text->body.size);
    efc_buf_putc(&text->code, '}');
}

void hl_emit(hl_unit *u, hl_text *text)
{
    u->context = (hl_context){.generated = true};
    HL_PUSH(u, text->line_tokens, SMAP_NONE);
    for (size_t i = 0; i < u->ordered.count; i++)
        put_function(u, text, u->ordered.items[i]);
}

void hl_text_free(hl_text *text)
{
    efc_buf_free(&text->globals);
    efc_buf_free(&text->code);
    efc_buf_free(&text->prototypes);
    efc_buf_free(&text->locals);
    efc_buf_free(&text->body);
}
