/* How two archives differ. */
#pragma once

#include "pack/unpack.h"

#include <cjson/cJSON.h>

/* An object for the caller to delete, which is empty if they do not. It lists at most `limit` variants
 * for each kind of change in a pass. */
cJSON *efc_archives_diff(efc_archive *before, efc_archive *after, uint32_t limit);
/* Appends such an object as text for people. */
void efc_diff_text(efc_buf *out, const cJSON *diff);
