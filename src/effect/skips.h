/* The conditions of skipVariants: their values, and the slips that #if would take quietly. */
#pragma once

#include "effect/passes.h"

/* Whether the condition names a macro of one of the pass's axes. */
bool efc_skip_concerns(const efc_pass *pass, const char *condition);
/* Finds the pass's remaining variants for which the condition does not hold. */
bool efc_skip_solve(efc_loading *loading, efc_pass *pass, efc_phrase condition, efc_ref *left);
/* Warns of unknown names in a pass's own condition: of those that are near to a keyword, and of all
 * if it has `emptied` the pass. */
void efc_skip_check(efc_reading *reading, const efc_effect *effect, const efc_pass *pass,
                    efc_phrase condition, bool emptied);
/* Warns of names in the project's condition that no effect knows, and that are near to a keyword. */
void efc_skip_check_shared(efc_reading *reading, const efc_catalog *catalog, efc_phrase condition);
