/* Narrows each pass to the variants that are built, one rule after another, as sets. */
#pragma once

#include "effect/library.h"

/* Needs the entry's materials and listings. Sets each pass's `built`, `steps` and variant count. */
bool efc_entry_prune(efc_loading *loading, efc_entry *entry);
