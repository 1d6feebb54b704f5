/* What expanding a variant space asks of the preprocessor. */
#pragma once

#include "base/diag.h"
#include "space/diagram.h"

/* A build's source files, each read and tokenised once. */
typedef struct efc_sources efc_sources;

/* The folders must outlive it. */
efc_sources *efc_sources_create(const efc_strings *include_folders);
void efc_sources_free(efc_sources *sources);

/* Whether `name` is a token of the file or of one that it may include, under any condition. */
bool efc_sources_mention(efc_sources *sources, const char *path, const char *name);

typedef struct efc_condition {
    const char *text; /* in the syntax of #if */
    efc_location at;  /* where errors in it are reported */
    const efc_defines *defines;
    const efc_axes *axes;
} efc_condition;

/* Finds the variants of `within` for which the condition holds. Its cost follows the keywords that
 * decide the result, not the variants. */
bool efc_condition_solve(efc_sources *sources, const efc_condition *condition, efc_diagram *diagram,
                         efc_ref within, efc_ref *holds, efc_diags *diags);
