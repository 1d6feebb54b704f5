/* Errors about names that nothing declares. */
#pragma once

#include "frontend/scope.h"

typedef enum hl_wanted { HL_WANTS_VALUE, HL_WANTS_FUNCTION, HL_WANTS_TYPE, HL_WANTS_MEMBER } hl_wanted;

/* Fails, and suggests a name of the wanted kind. `within` is the scope that qualifies the name, or NULL;
 * for a member it is the struct's. */
_Noreturn void hl_fail_unknown(hl_unit *u, const hl_token *name, hl_wanted wanted, const hl_scope *within);
