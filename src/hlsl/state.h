/* What the preprocessor's files share: environment.c, directives.c, expand.c, skip.c and
 * condition.c. */
#pragma once

#include "hlsl/preprocess.h"

/* The tokens that one run may read and make. */
enum { EFC_WORK_LIMIT = 4 << 20 };

/* A macro whose definition depends on an axis. */
typedef struct efc_keyword {
    uint32_t axis, member_count;
    efc_macro **macros; /* for each member; NULL where it does not define it */
    uint64_t *alike;    /* for each member, those that define it the same way */
    uint64_t defining;
    bool is_plain_number;            /* in every member, here and below */
    const struct efc_keyword *below; /* what holds where this one is not defined */
} efc_keyword;

typedef struct efc_named_binding {
    uint32_t atom;
    efc_binding binding;
} efc_named_binding;

/* A file that is being read. */
typedef struct efc_frame {
    efc_source *source;
    uint32_t next_piece, inclusion;
    efc_token_span text;          /* what is left of the current piece, up to `function` */
    const efc_function *function; /* the next that may be skipped, if it starts in this piece */
} efc_frame;

/* Tokens that come before the rest of the file: a macro's replacement, or a list that is being
 * expanded by itself and so has no macro. */
typedef struct efc_context {
    efc_token_span tokens;
    efc_macro *macro;
} efc_context;

struct efc_preprocessor {
    efc_sources *sources;
    efc_atoms *atoms;
    efc_environment environment;
    efc_arena arena;
    EFC_VEC(efc_named_binding) initial;
    uint32_t *file_macro_atoms;
    const char *environment_fault;
    bool environment_leaky;

    /* The current run. */
    efc_arena run_arena;
    const efc_choice *choice;
    efc_preprocessed out;
    efc_words bound;      /* atoms whose bindings must be cleared */
    efc_words once_files; /* their file numbers */
    EFC_VEC(efc_frame) frames;
    EFC_VEC(efc_context) contexts;
    size_t work;
    uint32_t counter, argument_depth;
    bool skips_functions;
    bool uncontained; /* a directive is being run whose effects reach past the current position */
    bool skipping;    /* an operand is being read that cannot change its condition's value */
};

/* environment.c */
void efc_pp_begin(efc_preprocessor *pp, const efc_choice *choice);
const efc_preprocessed *efc_pp_end(efc_preprocessor *pp);
void efc_pp_bind(efc_preprocessor *pp, uint32_t atom, efc_binding binding);
/* These two record what they consult. */
efc_macro *efc_pp_macro(efc_preprocessor *pp, uint32_t atom);
bool efc_pp_is_defined(efc_preprocessor *pp, uint32_t atom);
/* An error ends the run: from then on, reading gives the end token. */
void efc_pp_report(efc_preprocessor *pp, efc_severity severity, const efc_token *at, const char *format, ...)
    EFC_PRINTF(4, 5);
/* Counts tokens against the limit of a run. Returns false once the run has failed. */
bool efc_pp_spend(efc_preprocessor *pp, size_t tokens, const efc_token *at);

/* directives.c: runs directives until the top frame has text. Returns false at the end of the
 * stage's file, or unless `leave_file`, of the current one. Without that, as in a macro's arguments,
 * it skips no function either. */
bool efc_pp_seek_text(efc_preprocessor *pp, bool leave_file);

/* expand.c */
efc_token efc_pp_next_raw(efc_preprocessor *pp);
efc_token efc_pp_next(efc_preprocessor *pp);
/* Between these two, reading ends with the list. */
void efc_pp_open_list(efc_preprocessor *pp, efc_token_span tokens);
void efc_pp_close_list(efc_preprocessor *pp);
/* The list with its macros expanded, in the run's arena. */
efc_token_span efc_pp_expand_list(efc_preprocessor *pp, efc_token_span tokens);

/* skip.c */
bool efc_pp_may_skip(efc_preprocessor *pp, const efc_function *function);

/* condition.c */
bool efc_pp_evaluate(efc_preprocessor *pp, efc_token_span tokens, const efc_token *at);
