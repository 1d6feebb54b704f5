/* SPIRV-Cross writes a value into the expression that uses it. If it then meets a second use, or
 * one that the value may not move to, it notes that the value needs a temporary and writes the whole shader
 * again. */
#pragma once

#include "spirv/ir.h"

/* Saves that second pass: each such value gets an OpCopyObject, which is always a temporary. The
 * copy takes over the value's id. */
void efc_declare_temporaries(efc_ir *ir);
