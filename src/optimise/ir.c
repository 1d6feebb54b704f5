#include "optimise/ir.h"

#include <string.h>

enum { FIRST_BUCKET_COUNT = 1024 };

opt_node *opt_new(opt_ir *ir, const opt_node *form)
{
    size_t arg_bytes = form->arg_count * sizeof(opt_node *);
    size_t literal_bytes = form->literal_count * sizeof(uint32_t);
    opt_node *node = efc_arena_alloc(ir->arena, 1, sizeof *node + arg_bytes + literal_bytes);
    *node = *form;
    node->args = (opt_node **)(node + 1);
    if (form->args)
        memcpy(node->args, form->args, arg_bytes);
    if (literal_bytes)
        node->literals = memcpy(node->args + form->arg_count, form->literals, literal_bytes);
    node->serial = ++ir->node_count;
    node->line = ir->line;
    return node;
}

static bool commutes(uint32_t op)
{
    switch (op) {
    case SpvOpIAdd:
    case SpvOpFAdd:
    case SpvOpIMul:
    case SpvOpFMul:
    case SpvOpDot:
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr:
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
        return true;
    default:
        return false;
    }
}

static uint32_t mix(uint32_t hash, uint32_t word)
{
    hash = (hash ^ word) * 0x9e3779b1U;
    return hash ^ hash >> 15;
}

static uint32_t hash_of(const opt_node *form)
{
    uint32_t hash = mix(form->op, form->type ? form->type->serial << 16 : 0);
    if (commutes(form->op))
        return mix(hash, mix(1, form->args[0]->serial) + mix(1, form->args[1]->serial));
    for (uint32_t i = 0; i < form->arg_count; i++)
        hash = mix(hash, form->args[i]->serial);
    for (uint32_t i = 0; i < form->literal_count; i++)
        hash = mix(hash, form->literals[i]);
    return hash;
}

static bool equal(const opt_node *a, const opt_node *b)
{
    if (a->op != b->op || a->type != b->type || a->marks != b->marks || a->arg_count != b->arg_count ||
        a->literal_count != b->literal_count)
        return false;
    if (commutes(a->op) && a->args[0] == b->args[1] && a->args[1] == b->args[0])
        return true;
    for (uint32_t i = 0; i < a->arg_count; i++)
        if (a->args[i] != b->args[i])
            return false;
    for (uint32_t i = 0; i < a->literal_count; i++)
        if (a->literals[i] != b->literals[i])
            return false;
    return true;
}

static opt_node **bucket_of(opt_ir *ir, uint32_t hash)
{
    return &ir->buckets[hash & (ir->bucket_count - 1)];
}

static void link_node(opt_ir *ir, opt_node *node)
{
    opt_node **bucket = bucket_of(ir, node->hash);
    node->next_in_bucket = *bucket;
    *bucket = node;
}

static void grow_buckets(opt_ir *ir)
{
    opt_node **old = ir->buckets;
    uint32_t old_count = ir->bucket_count;
    ir->bucket_count = old_count ? old_count * 4 : FIRST_BUCKET_COUNT;
    ir->buckets = EFC_NEW(ir->arena, opt_node *, ir->bucket_count);
    for (uint32_t i = 0; i < old_count; i++)
        for (opt_node *node = old[i], *next; node; node = next) {
            next = node->next_in_bucket;
            link_node(ir, node);
        }
}

opt_node *opt_add(opt_ir *ir, const opt_node *form)
{
    if (form->kind > OPT_PINNED) {
        opt_push(ir, &ir->body, opt_new(ir, form));
        return opt_last(&ir->body);
    }
    if (ir->interned_count == ir->bucket_count)
        grow_buckets(ir);
    uint32_t hash = hash_of(form);
    for (opt_node *node = *bucket_of(ir, hash); node; node = node->next_in_bucket)
        if (node->hash == hash && equal(node, form))
            return node;

    opt_node *node = opt_new(ir, form);
    node->hash = hash;
    link_node(ir, node);
    ir->interned_count++;
    if (node->kind > OPT_HOISTED) {
        opt_push(ir, &ir->body, node);
        opt_push(ir, &ir->shared, node);
    }
    return node;
}

void opt_forget(opt_ir *ir, size_t count)
{
    for (; ir->shared.count > count; ir->shared.count--, ir->interned_count--) {
        opt_node *node = opt_last(&ir->shared);
        opt_node **link = bucket_of(ir, node->hash);
        while (*link != node)
            link = &(*link)->next_in_bucket;
        *link = node->next_in_bucket;
    }
}

void opt_push(opt_ir *ir, opt_list *list, opt_node *node)
{
    EFC_ARENA_PUSH(ir->arena, *list, node);
}

void opt_push_all(opt_ir *ir, opt_list *list, opt_node *const *nodes, size_t count)
{
    if (!count)
        return;
    if (!list->capacity)
        *list = (opt_list){EFC_NEW(ir->arena, opt_node *, count), 0, count};
    while (list->capacity < list->count + count)
        list->items = efc_vec_grow(ir->arena, list->items, &list->capacity, sizeof *list->items);
    memcpy(list->items + list->count, nodes, count * sizeof *nodes);
    list->count += count;
}
