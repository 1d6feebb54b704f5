/* The instructions that the optimiser understands, and how their words are laid out. */
#pragma once

#include "optimise/ir.h"

typedef enum opt_result { OPT_NO_RESULT, OPT_UNTYPED, OPT_TYPED } opt_result;

enum { OPT_ALL = UINT16_MAX };

/* After its result, an instruction has up to `ids` ids, then up to `literals` literals, then ids. */
typedef struct opt_layout {
    uint16_t first, last; /* opcodes */
    uint8_t kind, result;
    uint16_t ids, literals;
} opt_layout;

/* NULL for an instruction that is unknown, or that is no node: an annotation or a branch. */
const opt_layout *opt_layout_of(uint32_t op);
opt_kind opt_glsl_kind(uint32_t number);
/* The image operands of a node, or 0 if it takes none. */
uint32_t opt_image_operands(const opt_node *node);

static inline uint32_t opt_opcode(const uint32_t *words)
{
    return words[0] & SpvOpCodeMask;
}

static inline uint32_t opt_length(const uint32_t *words)
{
    return words[0] >> SpvWordCountShift;
}
