/* The archive's numbers and records, written as src/shadermap reads them. */
#pragma once

#include "base/bytes.h"
#include "shadermap/format.h"

/* A number in 7-bit digits. */
void efc_encode_number(efc_buf *out, uint32_t number);
/* The bytes, after their size. */
void efc_encode_bytes(efc_buf *out, efc_str bytes);
/* The `index` of a pass must point to an efc_str: what efc_index_encode wrote, or nothing. */
void efc_encode_record(efc_buf *out, smap_layout_id id, const void *record);
