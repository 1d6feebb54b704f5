/* Users' text files. */
#pragma once

#include "base/bytes.h"

enum { EFC_TEXT_LIMIT = 16 << 20 };

/* Reads a text file of at most EFC_TEXT_LIMIT bytes into `out`. A byte-order mark names the
 * encoding and is dropped; without one the bytes stay as they are. Returns NULL, or the cause. */
const char *efc_text_read(const char *path, efc_buf *out);
/* Drops the bytes that are not UTF-8, which JSON cannot hold. */
void efc_text_keep_utf8(efc_buf *text);
/* The candidate that `word` is most likely a slip for, or NULL if none is near. */
const char *efc_text_nearest(const char *word, const char *const *candidates, size_t count);
