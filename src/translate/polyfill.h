/* GLSL functions that stand in for instructions that a version lacks. In SPIR-V each is a call to an
 * empty function, so SPIRV-Cross writes its signature; the body goes into the text afterwards. */
#pragma once

#include "translate/job.h"

/* In a body, the parameters are a, b, c and d, and $ is the result's type. */
typedef struct efc_polyfill {
    const char *name, *body;
} efc_polyfill;

/* What replaces an opcode, or a GLSL.std.450 instruction, in some targets. */
typedef struct efc_polyfill_rule {
    SpvOp op;
    enum GLSLstd450 extended;
    uint32_t targets;
    bool per_component; /* its body is for scalars */
    efc_polyfill function;
} efc_polyfill_rule;

/* NULL if the instruction needs none. */
const efc_polyfill_rule *efc_polyfill_rule_for(SpvOp op, enum GLSLstd450 extended, smap_target target);
/* For 2D textures and their arrays: (sampler, coordinate, component or depth, offset). */
const efc_polyfill *efc_polyfill_gather(bool arrayed, bool compares);
const efc_polyfill *efc_polyfill_determinant(uint32_t size);

/* Emits a call. */
uint32_t efc_polyfill_call(efc_lowering *lowering, const efc_polyfill *function, uint32_t type,
                           const uint32_t *args, size_t count);
/* Replaces each instruction that the target lacks. It is the last pass that may emit a call. */
void efc_polyfill_instructions(efc_lowering *lowering);
/* The text with the called functions' bodies. */
char *efc_polyfill_text(const efc_lowering *lowering, char *text);
