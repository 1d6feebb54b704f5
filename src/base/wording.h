/* Text for people to read. */
#pragma once

#include "base/bytes.h"

/* The ending of a noun that follows this number. */
static inline const char *efc_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Appends a line. Control characters in it, which can only be a user's, become '?'. */
void efc_put_line(efc_buf *out, const char *format, ...) EFC_PRINTF(2, 3);
