/* The axes of a pass's variant space. */
#pragma once

#include "base/bytes.h"
#include "shadermap/shadermap.h"

/* A variant's key has 64 bits, and a set of one axis's members is a 64-bit mask. */
enum { EFC_MAX_AXES = 64, EFC_MAX_MEMBERS = 64 };

typedef struct efc_define {
    const char *name;  /* may have a parameter list, as in "F(x)"; a member's may not */
    const char *value; /* "1" where the user gave none */
} efc_define;

typedef EFC_VEC(efc_define) efc_defines;

typedef struct efc_member {
    const char *keyword;                   /* what lookups call it; "" for "none" */
    efc_defines defines;                   /* all that it defines, its own keyword included */
    const char *entries[SMAP_STAGE_COUNT]; /* entry points that it chooses, or NULL */
} efc_member;

/* Member 0 is "none" if the axis has one. No macro is defined by members of two axes. */
typedef struct efc_axis {
    EFC_VEC(efc_member) members;
} efc_axis;

typedef EFC_VEC(efc_axis) efc_axes;

/* A member of each axis. */
typedef struct efc_choice {
    uint8_t member[EFC_MAX_AXES];
} efc_choice;

/* A set of members for each axis: all the variants that choose among them. */
typedef struct efc_box {
    uint64_t members[EFC_MAX_AXES];
} efc_box;

/* The box of all variants. */
efc_box efc_box_whole(void);
/* The variant's keywords with commas between them; "" if it has none. */
const char *efc_choice_describe(efc_arena *arena, const efc_axes *axes, const efc_choice *choice);
/* Appends all that the defines or the axes say, for a cache key. */
void efc_defines_write(efc_buf *out, const efc_defines *defines);
void efc_axes_write(efc_buf *out, const efc_axes *axes);
