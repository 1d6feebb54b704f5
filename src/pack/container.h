/* Lays finished sections out behind the archive's header. */
#pragma once

#include "pack/compress.h"

/* Replaces the content of `out`. It takes the targets and conventions from `info`. False if the
 * archive would reach 4 GiB. */
bool efc_container_write(efc_buf *out, const efc_section sections[SMAP_SECTION_COUNT], smap_info info);
