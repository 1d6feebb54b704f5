/* A uniform block's layout as a C struct. */
#pragma once

#include "base/bytes.h"
#include "shadermap/shadermap.h"

/* Appends the typedef, then a use of the macro `assertion` for its size and for each member's offset. */
void efc_c_struct_write(efc_buf *out, const char *name, const smap_resource *block, const char *assertion);
