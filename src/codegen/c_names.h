/* Users' names, made safe for generated C and C++. */
#pragma once

#include "base/hash.h"

typedef enum efc_letter_case { EFC_CASE_KEEP, EFC_CASE_LOWER, EFC_CASE_UPPER } efc_letter_case;

/* Letters, digits and single underscores only; "" if the text has no letter or digit. */
const char *efc_c_word(efc_arena *arena, const char *text, efc_letter_case letters);
/* An identifier like the text that is no keyword and is not yet in the scope, to which it is added. */
const char *efc_c_name(efc_arena *arena, efc_table *scope, const char *text, efc_letter_case letters);
/* Whether efc_c_name would leave the text as it is in an empty scope. */
bool efc_c_is_name(const char *text);
/* An identifier like the file's name without its extension. */
const char *efc_c_name_of_file(efc_arena *arena, const char *path);
/* Text that cannot end a comment or a line. */
const char *efc_c_comment(efc_arena *arena, const char *text);
