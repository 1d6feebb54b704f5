/* The input is taken as an entry on disk, as a server's answer, and as a value to store. */
#include "cache/entry.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const efc_hash key = {1, 2};
    efc_str input = {(const char *)data, size};
    efc_buf entry = {0}, message = {0};
    if (efc_entry_is_intact(key, input) && efc_entry_value(input).size != size - EFC_ENTRY_HEADER_SIZE)
        abort();
    if (efc_entry_from_wire(key, input, &entry) && !efc_entry_is_intact(key, efc_buf_str(&entry)))
        abort();

    efc_entry_make(key, input, &entry);
    if (efc_entry_to_wire(efc_buf_str(&entry), &message) &&
        (!efc_entry_from_wire(key, efc_buf_str(&message), &entry) ||
         !efc_str_equal(efc_entry_value(efc_buf_str(&entry)), input)))
        abort();
    efc_buf_free(&entry);
    efc_buf_free(&message);
    return 0;
}
