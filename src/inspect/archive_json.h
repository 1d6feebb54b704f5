/* A whole archive as one JSON document, for inspect and export. docs/loader.md lists the fields. */
#pragma once

#include "pack/unpack.h"

#include <cjson/cJSON.h>

/* May add to the object that describes one shader's code for one target. */
typedef void efc_code_hook(void *user, cJSON *object, efc_pass_shader shader, smap_target target);

/* Appends the whole document, with the targets in the mask. `hook` may be NULL. */
void efc_archive_json(efc_buf *out, efc_archive *archive, uint32_t target_mask, efc_code_hook *hook,
                      void *user);
