/* A C preprocessor that runs once for each variant it is given, and records what each result owes
 * to keywords, so that it need not run for the variants that would agree. */
#pragma once

#include "hlsl/macro.h"
#include "hlsl/source.h"

typedef struct efc_preprocessor efc_preprocessor;

/* The files that preprocessing read and the searches that led to them, in order of first use. */
typedef struct efc_trail {
    EFC_VEC(efc_source *) files;
    EFC_VEC(const efc_include *) includes;
    efc_table file_indices, seen_includes;
} efc_trail;

/* Adds the file unless it is there, and returns its index. */
uint32_t efc_trail_add_file(efc_trail *trail, efc_source *source);
bool efc_trail_has_file(const efc_trail *trail, const efc_source *source);
void efc_trail_add_include(efc_trail *trail, const efc_include *include);
void efc_trail_free(efc_trail *trail);

/* A macro that `#include NAME` resolves to a given file. */
typedef struct efc_file_macro {
    const char *name;
    efc_source *source;
} efc_file_macro;

/* All of it must outlive the preprocessor. */
typedef struct efc_environment {
    efc_defines defines;
    efc_axes axes; /* where two axes define a macro, the earlier wins; `defines` come last */
    const efc_file_macro *file_macros;
    size_t file_macro_count;
    efc_location at;  /* for faults in the defines, and in conditions */
    efc_trail *trail; /* or NULL */
} efc_environment;

/* One look at a keyword. Any of `members` would have given the same answer. */
typedef struct efc_consultation {
    uint32_t axis;
    uint64_t members;
    /* The answer shaped only balanced text just before the output token with this index; or
     * EFC_ABSENT if its effects may reach further. */
    uint32_t position;
} efc_consultation;

/* One reading of a file, or the rest of it after #line. */
typedef struct efc_inclusion {
    efc_source *source; /* NULL for the environment */
    uint32_t parent, parent_offset;
    const char *name; /* from #line, or NULL */
    int64_t line_shift;
} efc_inclusion;

/* A function that would have stood just before the output token with this index. */
typedef struct efc_skipped {
    uint32_t name, position;
} efc_skipped;

/* It lasts until the next run. */
typedef struct efc_preprocessed {
    bool failed;
    efc_tokens tokens;
    bool has_pragmas; /* among the tokens */
    EFC_VEC(efc_consultation) consultations;
    /* Some macro could carry a keyword's effect past its position: it has unbalanced brackets, takes
     * braces in an argument, or counts. */
    bool leaky;
    bool counted; /* with __COUNTER__ */
    EFC_VEC(efc_skipped) skipped;
    EFC_VEC(efc_inclusion) inclusions;
    EFC_VEC(efc_diag) diags;
} efc_preprocessed;

efc_preprocessor *efc_preprocessor_create(efc_sources *sources, const efc_environment *environment);
void efc_preprocessor_free(efc_preprocessor *pp);

const efc_preprocessed *efc_preprocess(efc_preprocessor *pp, efc_source *source, const efc_choice *choice);
/* The same, but it may leave out a function whose name's atom is not marked as wanted. */
const efc_preprocessed *efc_preprocess_wanted(efc_preprocessor *pp, efc_source *source,
                                              const efc_choice *choice);
/* Evaluates tokens as #if would. */
const efc_preprocessed *efc_preprocess_condition(efc_preprocessor *pp, efc_token_span tokens,
                                                 const efc_choice *choice, bool *holds);

/* Where a token of the latest run stands, as the user knows it. */
efc_location efc_preprocessor_locate(const efc_preprocessor *pp, const efc_token *token);
/* A diagnostic at such a token, with its source line and include chain. It lasts until the next run. */
efc_diag efc_preprocessor_diag(efc_preprocessor *pp, efc_severity severity, const efc_token *token,
                               const char *text);
