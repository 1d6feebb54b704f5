/* An archive's contents as JSON, for inspect, export and diff. docs/loader.md lists the fields. */
#pragma once

#include "pack/unpack.h"

#include <cjson/cJSON.h>

/* These are for the caller to delete. An effect is without its passes, and a pass without its shaders. */
cJSON *efc_describe_info(const smap_info *info);
cJSON *efc_describe_effect(const smap_effect *effect);
cJSON *efc_describe_pass(const smap_pass *pass);
cJSON *efc_describe_material(const smap_material *material);

/* As HLSL spells it: "float3", "uint", "float4x4". */
const char *efc_type_name(efc_arena *arena, smap_scalar scalar, uint32_t rows, uint32_t columns);
const char *efc_resource_kind_name(smap_resource_kind kind);
const char *efc_dimension_name(smap_dimension dimension);
/* The uniform's default values, row by row; NULL if it has none. */
cJSON *efc_describe_default(const smap_resource *block, const smap_uniform *uniform);

/* May add to the object that describes one shader's code for one target. */
typedef void efc_code_hook(void *user, cJSON *object, efc_pass_shader shader, smap_target target);

/* Appends the whole document, with the targets in the mask. `hook` may be NULL. */
void efc_describe_archive(efc_buf *out, efc_archive *archive, uint32_t target_mask, efc_code_hook *hook,
                          void *user);
