/* An archive as loose files. */
#pragma once

#include "pack/unpack.h"

/* Writes each distinct program and index.json, and removes the programs of earlier exports. A mask of 0
 * means every target. A failure is the archive's. */
void efc_archive_export(efc_archive *archive, const char *folder, uint32_t target_mask);
