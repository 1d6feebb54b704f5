/* The bytes of a cache entry, on disk and on the wire.
 *
 * On disk: a mark (8 bytes), a checksum of all that follows (16), the key (16) and the value. The
 * mark names a server that is known to hold the entry too. It is only a hint and changes in place,
 * so the checksum leaves it out.
 *
 * On the wire: the same, compressed, as the stdout_raw field of a Bazel ActionResult message.
 * bazel-remote accepts nothing else under /ac/, and other servers do not mind. */
#pragma once

#include "base/hash.h"

enum { EFC_ENTRY_HEADER_SIZE = 40, EFC_ENTRY_LIMIT = 1 << 30, EFC_WIRE_LIMIT = 32 << 20 };

/* These replace the content of their output. */
void efc_entry_make(efc_hash key, efc_str value, efc_buf *entry);
/* False if the entry is too large to share. */
bool efc_entry_to_wire(efc_str entry, efc_buf *message);
/* False unless the message holds an intact entry for `key`. */
bool efc_entry_from_wire(efc_hash key, efc_str message, efc_buf *entry);

bool efc_entry_is_intact(efc_hash key, efc_str entry);

/* These need an intact entry. */
efc_str efc_entry_value(efc_str entry);
uint64_t efc_entry_mark(efc_str entry);
void efc_entry_set_mark(efc_buf *entry, uint64_t mark);
