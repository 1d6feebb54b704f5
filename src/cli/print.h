/* Diagnostics on standard error. */
#pragma once

#include "cli/args.h"

typedef enum efc_diag_format { EFC_FORMAT_GCC, EFC_FORMAT_MSVC, EFC_FORMAT_JSON } efc_diag_format;

/* Prints the diagnostics and empties the list. */
void efc_diags_print(efc_diags *diags, efc_diag_format format);
