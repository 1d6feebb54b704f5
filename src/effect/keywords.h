/* A pass's axes by name, and keyword sets as variants. */
#pragma once

#include "effect/catalog.h"

typedef struct efc_place {
    uint32_t axis, member;
} efc_place;

/* Enters the pass's last axis in its `keywords`. Returns a macro that an earlier axis has, or NULL. */
const char *efc_keywords_add_axis(efc_pass *pass);
bool efc_keyword_find(const efc_pass *pass, efc_str keyword, efc_place *place);
/* The axis that defines the macro which `name` starts with, or EFC_ABSENT. */
uint32_t efc_macro_axis(const efc_pass *pass, const char *name);
/* The keyword as the first pass that has it spells it, or NULL. */
const char *efc_effect_keyword(const efc_effect *effect, efc_str keyword);
/* As efc_suggestion, among the keywords of some passes. */
const char *efc_keyword_suggestion(efc_arena *arena, const efc_pass *passes, size_t count, const char *word);

/* Takes the next of the keywords that commas or spaces separate. It is empty after the last. */
efc_str efc_keywords_next(const char **text);
/* Whether it is "*", or a spelling of "none". */
bool efc_keyword_is_placeholder(efc_str keyword);

/* A pattern is a choice in which an axis may be left open. */
enum { EFC_ANY_MEMBER = 0xFF };
typedef EFC_VEC(efc_choice) efc_patterns;

typedef struct efc_selection {
    efc_choice pattern;
    bool is_open;      /* "*" was among the keywords, so the axes that they leave out are open */
    efc_str unknown;   /* the first keyword that the pass lacks; else empty */
    efc_str rivals[2]; /* two members of one axis; else empty */
} efc_selection;

efc_selection efc_keywords_select(const efc_pass *pass, const char *keywords);
/* The variants that match any of the patterns, which it sorts. */
efc_ref efc_patterns_set(efc_diagram *diagram, efc_choice *patterns, size_t count);
