/* The optimiser's form of a program: one function, as a tree of statements over SSA values.
 *
 * Types, constants, variables, values and statements are all nodes, with SPIR-V's opcodes. Control
 * flow is a tree of constructs. A jump carries one argument for each phi of the join that it goes
 * to, and a value leaves the construct that defines it only through such a phi. */
#pragma once

#include "base/memory.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

/* Opcodes beyond SPIR-V's. */
enum {
    OPT_IF = 0x7000, /* args: the condition; two arms */
    OPT_SWITCH,      /* args: the selector; the first arm is the default */
    OPT_BLOCK,       /* one arm, which a jump may leave early */
    OPT_LOOP,        /* args: the first values of its head's phis; one arm, which ends by repeating */
    OPT_JUMP,
    OPT_LOCAL,         /* a pointer to a variable that the evaluator holds; see locals.h */
    OPT_GLSL = 0x8000, /* plus the number of an instruction of GLSL.std.450 */
};

/* What may be done with a node. */
typedef enum opt_kind {
    OPT_GLOBAL,  /* declared outside the function */
    OPT_HOISTED, /* a fixed texture or sampler, which is in scope everywhere */
    OPT_PURE,    /* may be shared, dropped, or run where the source would not have run it */
    OPT_PINNED,  /* may be shared or dropped */
    OPT_READ,    /* may be dropped */
    OPT_EFFECT,
    OPT_CONTROL, /* a construct, a jump or a phi */
} opt_kind;

enum { OPT_PRECISE = 1, OPT_RELAXED = 2 };

typedef struct opt_node opt_node;
typedef EFC_VEC(opt_node *) opt_list;

/* Where jumps meet. */
typedef struct opt_join {
    opt_node *owner;
    opt_list phis;
    opt_list jumps; /* filled by the pass that needs it */
    uint32_t label;
} opt_join;

/* Its last statement is a jump, a kill or a construct that is never left by its own exit. */
typedef struct opt_arm {
    opt_list body;
    efc_words cases;
} opt_arm;

typedef struct opt_construct {
    EFC_VEC(opt_arm) arms;
    opt_join exit;    /* an `if` reaches its exit only from the end of an arm */
    opt_join head;    /* of a loop */
    uint32_t control; /* SPIR-V's selection or loop control bits */
    opt_node *step;   /* of a loop: its counter's next value, computed in the continue block */
} opt_construct;

struct opt_node {
    uint16_t op;
    uint8_t kind, marks;
    bool opaque;    /* a type that holds a texture or a sampler */
    bool read_only; /* a variable that nothing writes */
    uint32_t arg_count, literal_count;
    uint32_t serial; /* rises with age, so a value older than a construct is defined outside it */
    opt_node *type;
    opt_node **args;
    const uint32_t *literals;
    opt_node *same; /* what has replaced it */
    union {
        opt_construct *construct;
        opt_join *join; /* of a jump or a phi */
        opt_node *zero; /* of a type, once it is known */
    };
    const uint32_t *line; /* with -g, an OpLine of the source */
    uint32_t source_id;   /* whose names and decorations it has */
    uint32_t hash;
    opt_node *next_in_bucket;
    uint32_t leaves; /* of a type: the slots that a local variable takes */
    /* These belong to opt_prune. */
    uint32_t live_in, uses, phi_index;
    opt_node *parent;
    /* These belong to opt_write. */
    uint32_t id, label;
};

typedef struct opt_ir {
    efc_arena *arena;
    bool minimal; /* -O0 */
    opt_list body;
    opt_list shared; /* the placed values that opt_add may still hand out, oldest first */
    opt_node **buckets;
    uint32_t bucket_count, interned_count, node_count, prune_count;
    const uint32_t *line; /* for new nodes */
} opt_ir;

/* The fields of a form: a node on the stack that describes one to be made. */
#define OPT_ARGS(...)                                                                                        \
    .args = (opt_node *[]){__VA_ARGS__}, .arg_count = EFC_COUNT(((opt_node *[]){__VA_ARGS__}))
#define OPT_LITERAL(value) .literals = (uint32_t[]){value}, .literal_count = 1

/* A copy of the form, in no list. With a count and no args, the args start as NULL. */
opt_node *opt_new(opt_ir *ir, const opt_node *form);
/* An equal node that is in scope, if the kind allows, or else a new one at the end of the body. */
opt_node *opt_add(opt_ir *ir, const opt_node *form);
/* Takes all but the first `count` shared values out of scope. */
void opt_forget(opt_ir *ir, size_t count);
void opt_push(opt_ir *ir, opt_list *list, opt_node *node);
void opt_push_all(opt_ir *ir, opt_list *list, opt_node *const *nodes, size_t count);

static inline opt_node *opt_resolve(opt_node *node)
{
    while (node->same)
        node = node->same;
    return node;
}

static inline opt_node *opt_last(const opt_list *list)
{
    return list->items[list->count - 1];
}

static inline bool opt_is_construct(const opt_node *node)
{
    return node->op >= OPT_IF && node->op <= OPT_LOOP;
}

static inline bool opt_is_outside(const opt_node *value, const opt_node *construct)
{
    return value->kind <= OPT_HOISTED || value->serial < construct->serial;
}

/* The variable that a pointer leads into. */
static inline opt_node *opt_root(opt_node *pointer)
{
    return pointer->op == SpvOpAccessChain ? pointer->args[0] : pointer;
}
