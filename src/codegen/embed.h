/* An archive's bytes as a C source file. */
#pragma once

#include "base/bytes.h"

/* Appends the definitions of the array `name` and of `name`_size. */
void efc_embed_write(efc_buf *out, const char *name, efc_str bytes);
