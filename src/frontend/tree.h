/* The front end's data: types, and the typed tree of a program. All of it lives in the unit's arena. */
#pragma once

#include "frontend/frontend.h"

typedef struct hl_type hl_type;
typedef struct hl_expr hl_expr;
typedef struct hl_scope hl_scope;
typedef struct hl_variable hl_variable;
typedef struct hl_function hl_function;
typedef struct hl_instance hl_instance;
typedef EFC_VEC(hl_expr *) hl_exprs;

typedef enum hl_token_kind { HL_END, HL_WORD, HL_NUMBER, HL_QUOTED, HL_PUNCTUATOR } hl_token_kind;

typedef struct hl_token {
    efc_str text;
    uint32_t at; /* its index among the program's tokens */
    uint8_t kind;
    bool row_major; /* what #pragma pack_matrix says here */
} hl_token;

/* ---- Declarations ---- */

/* The low bits are interface.h's interpolation bits. */
enum {
    HL_INTERPOLATION = EFC_FLAT | EFC_NO_PERSPECTIVE | EFC_CENTROID | EFC_PER_SAMPLE,
    HL_STATIC = 1 << 4,
    HL_CONST = 1 << 5,
    HL_UNIFORM = 1 << 6,
    HL_GROUPSHARED = 1 << 7,
    HL_IN = 1 << 8,
    HL_OUT = 1 << 9,
    HL_ROW_MAJOR = 1 << 10,
    HL_COLUMN_MAJOR = 1 << 11,
    HL_PRECISE = 1 << 12,
    HL_COHERENT = 1 << 13,
    HL_UNORM = 1 << 14,
    HL_SNORM = 1 << 15,
    HL_TYPEDEF = 1 << 16,
    HL_CONSTANT_BUFFER = 1 << 17, /* the type was ConstantBuffer<T> */
    HL_TEXTURE_BUFFER = 1 << 18,
    HL_PUSH_CONSTANT = 1 << 19,
    HL_EARLY_DEPTH = 1 << 20,
};

/* The numbers that attributes, register() and packoffset() give. Each is SMAP_NONE until then. */
typedef enum hl_setting {
    HL_BINDING,
    HL_SET,
    HL_THREADS_X,
    HL_THREADS_Y,
    HL_THREADS_Z,
    HL_COUNTER_BINDING,
    HL_LOCATION,
    HL_CONSTANT_ID,
    HL_ATTACHMENT,
    HL_OFFSET,
    HL_UNROLL_LIMIT,
    HL_REGISTER,
    HL_SPACE,
    HL_SETTING_COUNT
} hl_setting;

/* All that is written around one name, or before one statement. */
typedef struct hl_decl {
    const hl_token *token; /* the name, or where it would be */
    efc_str name, semantic;
    efc_str built_in; /* from [[vk::builtin]] */
    hl_type *type;
    uint32_t modifiers;
    uint32_t settings[HL_SETTING_COUNT];
    char register_class;
    const char *control; /* "[unroll]", "[branch]" and the like */
    const char *format;  /* of a writable texture */
    hl_expr *value;      /* a uniform's or a parameter's default */
} hl_decl;

/* ---- Types ---- */

/* In the order of promotion. The narrow ones only choose overloads and mark lower precision. */
typedef enum hl_scalar {
    HL_BOOL,
    HL_MIN16INT,
    HL_MIN16UINT,
    HL_INT,
    HL_UINT,
    HL_UINT64, /* only as a scalar, and a constant only if it fits in 32 bits */
    HL_FIXED,
    HL_MIN16FLOAT,
    HL_HALF,
    HL_FLOAT,
    HL_DOUBLE,
    HL_SCALAR_COUNT
} hl_scalar;

typedef enum hl_kind {
    HL_SCALAR,
    HL_VECTOR,
    HL_MATRIX,
    HL_ARRAY,
    HL_STRUCT,
    HL_TEXTURE,
    HL_SAMPLER,
    HL_BUFFER,
    HL_VOID,
    HL_UNSUPPORTED /* may be named, in code that is never reached */
} hl_kind;

enum {
    HL_ARRAYED = 1 << 0,
    HL_MULTISAMPLED = 1 << 1,
    HL_WRITABLE = 1 << 2,
    HL_COMPARISON = 1 << 3,
    HL_LEGACY = 1 << 4, /* Direct3D 9's `texture` and samplers */
    HL_RAW = 1 << 5,
    HL_QUEUE = 1 << 6, /* append and consume buffers */
};

/* A family of textures, samplers or buffers. */
typedef struct hl_object {
    const char *name;
    hl_kind kind;
    smap_dimension dimension;
    uint32_t flags;
} hl_object;

typedef enum hl_packing { HL_STD140, HL_STD430, HL_PACKING_COUNT } hl_packing;

typedef struct hl_field {
    const char *name; /* NULL for a base class */
    hl_type *type;
    const hl_decl *decl;
    bool row_major;
    uint32_t first;      /* its first component among the struct's */
    uint32_t offset;     /* in a stored struct */
    hl_variable *shadow; /* the copy that stands in for a uniform that the program writes */
} hl_field;

/* Where a struct's field is in its stored form. */
typedef struct hl_slot {
    uint32_t field;
    bool split; /* into one scalar field for each component */
} hl_slot;

/* Equal types are one pointer. */
struct hl_type {
    hl_kind kind;
    uint32_t serial;
    hl_scalar scalar;
    uint32_t rows, columns; /* a vector is one row */
    uint32_t components;    /* when flattened; an object counts as one */
    uint32_t depth;
    bool has_objects, has_arrays;
    bool needs_binding; /* it is or holds an object that no variable can hold */

    hl_type *element; /* of an array, a texture or a buffer */
    uint32_t count;   /* of an array; 0 until an initializer gives it */

    const hl_object *object;
    const char *format;
    bool row_major; /* of a buffer's matrix elements */

    const char *name;
    EFC_VEC(hl_field) fields;
    hl_scope *scope;
    hl_type *base;
    bool is_begun, is_complete; /* its definition */
    hl_type *stored[HL_PACKING_COUNT];

    /* A stored struct: the form that a struct has in a buffer. */
    const hl_slot *slots;
    uint32_t size, alignment;

    const char *emitted, *emitted_zero; /* names in the text for glslang */
};

/* ---- Variables and expressions ---- */

typedef enum hl_storage {
    HL_LOCAL,
    HL_TEMPORARY,
    HL_PARAMETER,
    HL_PRIVATE,
    HL_WORKGROUP,
    HL_SPECIALISED,
    HL_RESOURCE,
    HL_BLOCK,
    HL_INPUT,
    HL_OUTPUT
} hl_storage;

struct hl_variable {
    const char *name;
    hl_type *type;
    hl_storage storage;
    const hl_decl *decl;
    bool read_only;
    uint32_t writes;

    /* Resources and blocks. */
    uint32_t binding;
    hl_type *stored;         /* a block's type, or a buffer's element, as it is stored */
    hl_variable *companion;  /* a Direct3D 9 sampler's texture, or a buffer's counter */
    bool has_open_dimension; /* a Direct3D 9 `texture` that nothing has sampled yet */

    /* Inputs and outputs. */
    const char *prefix, *semantic; /* what glslang needs before and after it */

    uint32_t id;                    /* in the text for glslang; 0 until it is written */
    const hl_instance *declared_in; /* of a local */
};

typedef enum hl_operator {
    HL_OR,
    HL_AND,
    HL_BIT_OR,
    HL_BIT_XOR,
    HL_BIT_AND,
    HL_EQUAL,
    HL_NOT_EQUAL,
    HL_LESS,
    HL_GREATER,
    HL_LESS_EQUAL,
    HL_GREATER_EQUAL,
    HL_SHIFT_LEFT,
    HL_SHIFT_RIGHT,
    HL_ADD,
    HL_SUBTRACT,
    HL_MULTIPLY,
    HL_DIVIDE,
    HL_REMAINDER,
    HL_NEGATE,
    HL_NOT,
    HL_COMPLEMENT,
    HL_OPERATOR_COUNT
} hl_operator;

/* Operands already have the types that their operation needs. */
typedef enum hl_expr_kind {
    HL_CONSTANT,
    HL_VARIABLE,
    HL_MEMBER,    /* base */
    HL_INDEX,     /* base, index */
    HL_SWIZZLE,   /* base, which may be a matrix */
    HL_TEXEL,     /* writable texture, coordinates */
    HL_CONVERT,   /* a scalar or a vector */
    HL_CONSTRUCT, /* the pieces of a vector, or else one argument for each part */
    HL_UNARY,
    HL_BINARY,
    HL_SELECT,
    HL_ASSIGN,     /* place, value */
    HL_POSTFIX,    /* the place whose old value it has, and the assignment */
    HL_SEQUENCE,   /* has the value of the last */
    HL_CALL,       /* of the program's own function */
    HL_NATIVE,     /* one of glslang's functions */
    HL_METHOD,     /* one of glslang's methods; the object comes first */
    HL_SUBSCRIPT,  /* glslang's own [] on an object */
    HL_DISCARD_IF, /* condition */
} hl_expr_kind;

struct hl_expr {
    hl_expr_kind kind;
    uint32_t count, height;
    bool effects;      /* it may change something other than temporaries */
    bool literal;      /* a number without a suffix, which takes on the type that it meets */
    bool in_buffer;    /* a path into a block or a buffer */
    bool reads_buffer; /* somewhere within it */
    bool unshadowed;   /* a block's own member, even if the program writes to that uniform */
    hl_type *type;
    hl_expr **args;
    union {
        struct {
            const double *values; /* each component; NULL if all are zero */
            const char *emitted;
        };
        hl_variable *variable;
        hl_instance *callee;
        const char *name;
        hl_operator op;
        uint32_t field;
        uint8_t picks[4]; /* components, counted row by row */
    };
};

/* ---- Statements and functions ---- */

typedef enum hl_stmt_kind {
    HL_EVALUATE,
    HL_COMPOUND,
    HL_IF,
    HL_LOOP,
    HL_DO,
    HL_SWITCH,
    HL_CASE, /* with no value: default */
    HL_BREAK,
    HL_CONTINUE,
    HL_DISCARD,
    HL_RETURN
} hl_stmt_kind;

typedef struct hl_stmt {
    hl_stmt_kind kind;
    const hl_token *token;
    const char *control;
    hl_expr *value, *step;
    struct hl_stmt *body, *otherwise, *next;
} hl_stmt;

typedef struct hl_stmts {
    hl_stmt *first, *last;
} hl_stmts;

struct hl_function {
    hl_decl decl; /* its type is the result's */
    EFC_VEC(hl_decl) parameters;
    hl_type *owner; /* of a method that has a `this` */
    hl_scope *scope;
    const hl_token *visible_from, *body, *body_end;
    hl_function *next_overload;
    hl_function *definition;      /* of a prototype within a function */
    EFC_VEC(hl_function *) sized; /* its copies, with sizes for the array parameters that have none */
    EFC_VEC(hl_instance *) instances;
};

/* A function's body, checked for one choice of the objects that are bound to its parameters. */
struct hl_instance {
    hl_function *function;
    const hl_token *first_call;
    hl_expr **bound; /* for each parameter: a global object, or NULL if it is passed */
    EFC_VEC(hl_variable *) parameters;
    EFC_VEC(hl_instance *) callees;
    hl_stmts body;
    uint64_t inlined_size; /* 0 until its callees have been ordered */
    bool is_reached, being_ordered;
    uint32_t id;
};
