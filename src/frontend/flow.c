#include "frontend/flow.h"

/* The ways in which control can leave a statement for somewhere in the same function. */
enum { FALLS = 1, BREAKS = 2, CONTINUES = 4 };

static uint32_t exits_of_list(const hl_stmt *list);

static bool is_endless(const hl_stmt *loop)
{
    return !loop->value || (loop->value->kind == HL_CONSTANT && hl_value(loop->value, 0) != 0);
}

static uint32_t exits_of_switch(const hl_stmt *stmt)
{
    bool has_default = false;
    for (const hl_stmt *label = stmt->body; label; label = label->next)
        has_default |= label->kind == HL_CASE && !label->value;
    uint32_t exits = exits_of_list(stmt->body);
    return (exits & CONTINUES) | (!has_default || exits & (FALLS | BREAKS) ? FALLS : 0);
}

static uint32_t exits_of(const hl_stmt *stmt)
{
    switch (stmt->kind) {
    case HL_COMPOUND:
        return exits_of_list(stmt->body);
    case HL_IF:
        return exits_of_list(stmt->body) | exits_of_list(stmt->otherwise);
    case HL_LOOP:
        return !is_endless(stmt) || exits_of_list(stmt->body) & BREAKS ? FALLS : 0;
    case HL_DO:
        return exits_of_list(stmt->body) & (is_endless(stmt) ? BREAKS : FALLS | BREAKS | CONTINUES) ? FALLS
                                                                                                    : 0;
    case HL_SWITCH:
        return exits_of_switch(stmt);
    case HL_BREAK:
        return BREAKS;
    case HL_CONTINUE:
        return CONTINUES;
    case HL_DISCARD:
    case HL_RETURN:
        return 0;
    default:
        return FALLS;
    }
}

static uint32_t exits_of_list(const hl_stmt *list)
{
    uint32_t exits = FALLS;
    for (; list; list = list->next)
        if (exits & FALLS || list->kind == HL_CASE)
            exits = (exits & ~(uint32_t)FALLS) | exits_of(list);
    return exits;
}

bool hl_falls_through(const hl_stmt *list)
{
    return exits_of_list(list) & FALLS;
}

static bool is_use_of(const hl_expr *e, const hl_variable *variable)
{
    return e->kind == HL_VARIABLE && e->variable == variable;
}

static bool relates_to_constant(const hl_expr *e, const hl_variable *counter)
{
    return e->kind == HL_BINARY && is_use_of(e->args[0], counter) && e->args[1]->kind == HL_CONSTANT;
}

/* Whether it is a plain counting loop that ends within `limit` rounds by itself. */
static bool ends_within(hl_unit *u, const hl_stmt *loop, const hl_stmt *start, uint32_t limit)
{
    enum { MOST_ROUNDS_TRIED = 1 << 12 };
    const hl_expr *first = start ? start->value : NULL, *test = loop->value, *step = loop->step;
    step = step && step->kind == HL_POSTFIX ? step->args[1] : step;
    if (!first || !test || !step || first->kind != HL_ASSIGN || step->kind != HL_ASSIGN ||
        first->args[0]->kind != HL_VARIABLE || first->args[1]->kind != HL_CONSTANT)
        return false;
    const hl_variable *counter = first->args[0]->variable;
    if (counter->type->kind != HL_SCALAR || counter->writes != 1 || !is_use_of(step->args[0], counter) ||
        !relates_to_constant(test, counter) || !relates_to_constant(step->args[1], counter))
        return false;
    hl_scalar scalar = counter->type->scalar;
    double value = hl_value(first->args[1], 0);
    for (uint32_t round = 0; round <= limit && round < MOST_ROUNDS_TRIED; round++) {
        if (hl_fold(u, test->op, scalar, value, hl_value(test->args[1], 0)) == 0)
            return true;
        value = hl_fold(u, step->args[1]->op, scalar, value, hl_value(step->args[1]->args[1], 0));
        value = hl_convert_value(value, scalar, scalar);
    }
    return false;
}

static hl_stmt *copy_of(hl_unit *u, hl_stmt stmt)
{
    hl_stmt *copy = HL_NEW(u, hl_stmt);
    *copy = stmt;
    return copy;
}

hl_stmt *hl_limit_loop(hl_unit *u, hl_stmt *loop, const hl_stmt *start, uint32_t limit)
{
    if (ends_within(u, loop, start, limit))
        return loop;
    const hl_token *token = loop->token;
    hl_expr *rounds = hl_temporary(u, hl_scalar_type(u, HL_INT));
    hl_expr *next = hl_store(u, rounds, hl_binary(u, HL_ADD, rounds, hl_number(u, HL_INT, 1)));
    hl_expr *most = hl_number(u, HL_INT, limit);
    if (loop->kind == HL_DO) {
        loop->value = hl_binary(u, HL_AND, loop->value, hl_binary(u, HL_LESS, next, most));
    } else {
        /* The count is the loop's own condition, so that it can be unrolled. */
        hl_stmt *leave = copy_of(u, (hl_stmt){.kind = HL_BREAK, .token = token});
        if (loop->value)
            loop->body = copy_of(u, (hl_stmt){.kind = HL_IF,
                                              .token = token,
                                              .value = hl_unary(u, HL_NOT, loop->value),
                                              .body = leave,
                                              .next = loop->body});
        loop->value = hl_binary(u, HL_LESS, rounds, most);
        loop->step = loop->step ? hl_node(u, HL_SEQUENCE, next->type, HL_ARGS(loop->step, next)) : next;
    }
    hl_expr *reset = hl_store(u, rounds, hl_zero(u, rounds->type));
    hl_stmt *both = copy_of(u, (hl_stmt){.kind = HL_EVALUATE, .token = token, .value = reset, .next = loop});
    return copy_of(u, (hl_stmt){.kind = HL_COMPOUND, .token = token, .body = both});
}
