/* An archive as text for people. */
#pragma once

#include "pack/unpack.h"

/* Appends a summary, then the effect named `only`; or with NULL, every effect and material. */
void efc_archive_text(efc_buf *out, efc_archive *archive, const char *only);
