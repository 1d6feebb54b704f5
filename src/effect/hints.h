/* Endings for messages about a word that is not known. Each is "" or starts with "; ". */
#pragma once

#include "base/memory.h"

/* Names the candidate that is near to the word, if one is. */
const char *efc_suggestion(efc_arena *arena, const char *word, const char *const *candidates, size_t count);
/* Names the one of an object's `keys` that is meant, or else all of them. */
const char *efc_key_hint(efc_arena *arena, const char *word, const char *const *keys, size_t count);
/* For a path or a name that leads nowhere: says how to name the stock effect that is called so. */
const char *efc_stock_hint(efc_arena *arena, const char *reference);
