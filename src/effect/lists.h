/* Variant lists and usage logs: on each line an effect, a pass and keywords. */
#pragma once

#include "effect/library.h"

/* Adds the file's variants to the listings of the library's entries. */
void efc_list_load(efc_library *library, const char *file);
