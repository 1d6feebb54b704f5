/* The loader's structs as JSON, for inspect, export and diff. */
#pragma once

#include "base/memory.h"
#include "shadermap/shadermap.h"

#include <cjson/cJSON.h>

/* These are for the caller to delete. An effect is without its passes, and a pass without its shaders. */
cJSON *efc_describe_info(const smap_info *info);
cJSON *efc_describe_effect(const smap_effect *effect);
cJSON *efc_describe_pass(const smap_pass *pass);
cJSON *efc_describe_material(const smap_material *material);
cJSON *efc_describe_reflection(const smap_reflection *reflection);

/* As HLSL spells it: "float3", "uint", "float4x4". */
const char *efc_type_name(efc_arena *arena, smap_scalar scalar, uint32_t rows, uint32_t columns);
const char *efc_resource_kind_name(smap_resource_kind kind);
const char *efc_dimension_name(smap_dimension dimension);
/* The uniform's default values, row by row; NULL if it has none. */
cJSON *efc_describe_default(const smap_resource *block, const smap_uniform *uniform);
