/* Reads .mat files and gives each to its effect's entry. */
#pragma once

#include "effect/library.h"

/* Effects that only materials name are added to the library. */
void efc_materials_load(efc_library *library, const efc_inputs *inputs);
