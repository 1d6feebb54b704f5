/* A SPIR-V module that can be edited. It trusts its input: only validated modules come here. */
#pragma once

#include "spirv/interface.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

typedef struct efc_inst {
    SpvOp op;
    uint32_t type, id; /* 0 where the opcode has none */
    uint32_t count;
    uint32_t *args; /* the words after those two */
} efc_inst;

typedef EFC_VEC(efc_inst *) efc_insts;

/* Everything lives in the arena. `globals` may be in any order until efc_ir_tidy. */
typedef struct efc_ir {
    efc_arena *arena;
    uint32_t version;
    efc_insts header; /* from the capabilities to the execution modes */
    efc_insts debug, decorations, globals, code;
    efc_insts defs;    /* by id; its count is the bound */
    efc_words aliases; /* by id: what replaced it, or 0 */
    bool has_aliases;  /* some are not applied yet */
    efc_inst *entry;
} efc_ir;

/* A list of words, as the two arguments that the builders take. */
#define EFC_ARGS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

/* ---- Reading and writing (ir.c) ---- */

efc_ir *efc_ir_read(efc_arena *arena, efc_module module);
/* `new_ids` maps each id to the one to write; NULL keeps them. */
efc_module efc_ir_write(const efc_ir *ir, efc_arena *arena, const uint32_t *new_ids);
/* Makes an instruction, with a fresh id if it has a result. It is in no section if that is NULL. */
efc_inst *efc_ir_add(efc_ir *ir, efc_insts *section, SpvOp op, uint32_t type, const uint32_t *args,
                     size_t count);
/* Gives an instruction another opcode and other arguments. */
void efc_ir_change(efc_ir *ir, efc_inst *inst, SpvOp op, const uint32_t *args, size_t count);
/* Removes the instructions whose opcode was set to OpNop. */
void efc_ir_sweep(efc_insts *section);

/* ---- Operands (operands.c) ---- */

bool efc_inst_arg_is_id(const efc_inst *inst, uint32_t index);
/* The index of an image instruction's operand mask, which it may omit; 0 for other opcodes. */
uint32_t efc_image_mask_index(SpvOp op);
/* An image instruction's operand mask. */
uint32_t efc_inst_image_mask(const efc_inst *inst);
bool efc_op_compares_depth(SpvOp op);
/* Whether it samples, reads, writes or measures its first operand. The sparse forms do not count. */
bool efc_op_uses_image(SpvOp op);

/* Indices into an image type's arguments. */
enum {
    EFC_IMAGE_DIM = 1,
    EFC_IMAGE_DEPTH,
    EFC_IMAGE_ARRAYED,
    EFC_IMAGE_MULTISAMPLED,
    EFC_IMAGE_SAMPLED,
    EFC_IMAGE_FORMAT
};

/* ---- Looking things up (query.c) ---- */

static inline efc_inst *efc_ir_def(const efc_ir *ir, uint32_t id)
{
    return ir->defs.items[id];
}

static inline efc_inst *efc_ir_type_of(const efc_ir *ir, uint32_t id)
{
    return efc_ir_def(ir, efc_ir_def(ir, id)->type);
}

static inline bool efc_inst_is_chain(const efc_inst *inst)
{
    return inst->op == SpvOpAccessChain || inst->op == SpvOpInBoundsAccessChain;
}

/* The place of the last instruction of the block whose label is at this place in the code. */
efc_inst **efc_block_end(efc_inst **label);
/* The type that a variable or another pointer points to. */
uint32_t efc_ir_pointee(const efc_ir *ir, uint32_t pointer);
/* The variable that a pointer, an image or a sampler comes from, or NULL. */
efc_inst *efc_ir_root(const efc_ir *ir, uint32_t id);
/* Of a vector, matrix, array or struct: how many parts it has (a scalar has 1), and one's type. */
uint32_t efc_ir_part_count(const efc_ir *ir, uint32_t type);
uint32_t efc_ir_part_type(const efc_ir *ir, uint32_t type, uint32_t index);
/* A vector's component type; any other type itself. */
uint32_t efc_ir_scalar_of(const efc_ir *ir, uint32_t type);
/* The type under any number of arrays. */
efc_inst *efc_ir_element_of(const efc_ir *ir, uint32_t type);
/* The image type of an image or a sampled image. */
efc_inst *efc_ir_image_type(const efc_ir *ir, uint32_t id);
/* Whether it is a 32-bit constant that cannot be specialised. */
bool efc_ir_constant_value(const efc_ir *ir, uint32_t id, uint32_t *value);
/* A decoration's first operand, 0 if it has none, or SMAP_NONE if the decoration is absent. */
uint32_t efc_ir_decoration(const efc_ir *ir, uint32_t id, SpvDecoration decoration);
uint32_t efc_ir_member_decoration(const efc_ir *ir, uint32_t id, uint32_t member, SpvDecoration decoration);
bool efc_ir_declares(const efc_ir *ir, SpvCapability capability);
/* The variable, or NULL. */
efc_inst *efc_ir_builtin(const efc_ir *ir, SpvBuiltIn builtin);
/* The name, or NULL. */
const char *efc_ir_member_name(const efc_ir *ir, uint32_t id, uint32_t member);
/* Which GLSL.std.450 instruction this is, or GLSLstd450Bad. */
enum GLSLstd450 efc_ir_extended_op(const efc_ir *ir, const efc_inst *inst);

/* ---- Building (builder.c) ---- */

/* Each finds or adds a type or a constant, and returns its id. */
uint32_t efc_ir_global(efc_ir *ir, SpvOp op, uint32_t type, const uint32_t *args, size_t count);
uint32_t efc_ir_int_type(efc_ir *ir);
uint32_t efc_ir_float_type(efc_ir *ir);
uint32_t efc_ir_bool_type(efc_ir *ir);
/* With one component, the scalar itself. */
uint32_t efc_ir_vector_type(efc_ir *ir, uint32_t scalar, uint32_t components);
uint32_t efc_ir_pointer_type(efc_ir *ir, SpvStorageClass storage, uint32_t pointee);
uint32_t efc_ir_int(efc_ir *ir, uint32_t value);
uint32_t efc_ir_float(efc_ir *ir, float value);
uint32_t efc_ir_zero(efc_ir *ir, uint32_t type);

efc_inst *efc_ir_variable(efc_ir *ir, SpvStorageClass storage, uint32_t pointee);
/* Replaces any earlier one of its kind. `value` is SMAP_NONE for a decoration without an operand. */
void efc_ir_decorate(efc_ir *ir, uint32_t id, SpvDecoration decoration, uint32_t value);
/* With id 0, removes the decoration from everything, members too. */
void efc_ir_undecorate(efc_ir *ir, uint32_t id, SpvDecoration decoration);
/* Names an id, or one of its members unless `member` is SMAP_NONE. */
void efc_ir_name(efc_ir *ir, uint32_t id, uint32_t member, const char *name);
void efc_ir_require(efc_ir *ir, SpvCapability capability);

/* These append to the code, so they belong in the callbacks below. */
uint32_t efc_ir_emit(efc_ir *ir, SpvOp op, uint32_t type, const uint32_t *args, size_t count);
uint32_t efc_ir_load(efc_ir *ir, uint32_t pointer);
void efc_ir_store(efc_ir *ir, uint32_t pointer, uint32_t value);
uint32_t efc_ir_extract(efc_ir *ir, uint32_t composite, uint32_t index);
/* One access chain from the variable, with `pointer`'s indices and then these. */
uint32_t efc_ir_chain(efc_ir *ir, uint32_t pointer, const uint32_t *indices, size_t count);

/* ---- Passes (rewrite.c) ---- */

/* Returns whether the instruction stays. What it emits comes before it. */
typedef bool efc_ir_visitor(efc_ir *ir, efc_inst *inst, void *user);
typedef void efc_ir_emitter(efc_ir *ir, void *user);

void efc_ir_rewrite(efc_ir *ir, efc_ir_visitor *visit, void *user);
/* Makes every use of the instruction a use of `value`, by the end of the current or next rewrite.
 * The instruction must go, so it returns false for a visitor to pass on. */
bool efc_ir_replace(efc_ir *ir, const efc_inst *inst, uint32_t value);
/* Adds code before all else in the entry point, or before each of its returns. */
void efc_ir_on_entry(efc_ir *ir, efc_ir_emitter *emit, void *user);
void efc_ir_on_exit(efc_ir *ir, efc_ir_emitter *emit, void *user);
/* Moves a variable, with the pointers into it, to another storage class. */
void efc_ir_set_storage(efc_ir *ir, efc_inst *variable, SpvStorageClass storage);
/* Makes an input or output private, and hands its name and decorations to a new one of another
 * type. The caller copies between them. */
efc_inst *efc_ir_wrap_interface(efc_ir *ir, efc_inst *variable, uint32_t type);

/* ---- Finishing (tidy.c, stable_ids.c) ---- */

/* Drops the loads, conversions and the like that edits left unused. */
void efc_ir_drop_unused(efc_ir *ir);
/* Drops unused globals with their names and decorations, puts each global after those that it
 * needs, and lists the entry point's interface anew. */
void efc_ir_tidy(efc_ir *ir);
/* New ids for a tidy module. Dense ones count from 1. Stable ones follow from what an instruction
 * does, so similar programs mostly agree on them. */
uint32_t *efc_ir_dense_ids(const efc_ir *ir);
uint32_t *efc_ir_stable_ids(const efc_ir *ir);
/* Orders globals and decorations by those ids, as far as SPIR-V allows. */
void efc_ir_sort(efc_ir *ir, const uint32_t *ids);
