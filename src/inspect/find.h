/* What a user names in an archive. The message about an unknown name suggests the nearest. */
#pragma once

#include "pack/unpack.h"

/* Release these with smap_free. An effect is found by an alias too. */
const smap_effect *efc_archive_find_effect(efc_archive *archive, const char *name);
const smap_material *efc_archive_find_material(efc_archive *archive, const char *name);

/* Warns of those that no pass has. Lookups ignore them, as an engine needs; on a command line they are
 * more likely slips. */
void efc_archive_check_keywords(efc_archive *archive, const smap_effect *effect, efc_strings keywords);
