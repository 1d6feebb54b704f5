/* Writes nodes as SPIR-V instructions. What a node depends on outside the function is declared at
 * its first use, so the result holds nothing unused and does not depend on the source's ids. */
#pragma once

#include "optimise/source.h"

typedef struct opt_emitter {
    const opt_source *source;
    efc_words names, decorations, declarations, variables, handles, code;
    efc_words interface;
    uint32_t bound;
    uint32_t block;       /* the label of the block being written; 0 after its terminator */
    const uint32_t *line; /* the last one written in this block */
    uint32_t *string_ids; /* by the source's id */
    bool has_free_offset; /* it needs the ImageGatherExtended capability */
    bool indexes_handles; /* an array of textures or samplers, at run time */
    const char *fault;    /* why no GPU could run the result */
} opt_emitter;

enum { OPT_GLSL_SET_ID = 1, OPT_FUNCTION_ID, OPT_FIRST_FREE_ID };

void opt_put(opt_emitter *out, efc_words *section, const uint32_t *words, size_t count);
/* An instruction is begun, its operands are put, and it is ended with what opt_begin returned. */
size_t opt_begin(opt_emitter *out, efc_words *section, uint32_t op);
void opt_end(opt_emitter *out, efc_words *section, size_t start);
void opt_put_instruction(opt_emitter *out, efc_words *section, uint32_t op, const uint32_t *operands,
                         size_t count);
#define OPT_PUT(out, section, op, ...)                                                                       \
    opt_put_instruction(out, section, op, (uint32_t[]){__VA_ARGS__}, EFC_COUNT(((uint32_t[]){__VA_ARGS__})))

/* The node's id. A value of the function may be asked for before it is written. */
uint32_t opt_id(opt_emitter *out, opt_node *node);
/* Writes a value or an effect at the end of the code. */
void opt_emit(opt_emitter *out, opt_node *node);
/* With -g, says which line the next instructions come from. */
void opt_emit_line(opt_emitter *out, const opt_node *node);
