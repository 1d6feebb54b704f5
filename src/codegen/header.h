/* An archive's variant keys and uniform layouts as a C header. */
#pragma once

#include "pack/unpack.h"

/* Appends it. Every name in it starts with `prefix`. */
void efc_header_write(efc_buf *out, efc_archive *archive, const char *prefix);
