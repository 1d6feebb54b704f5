#include "cache/entry.h"

#include <zstd.h>

enum { MARK_SIZE = 8, CHECKED_FROM = 24 };

/* Protocol buffers: field 5 with wire type 2, then its length in base 128. */
enum { STDOUT_RAW_TAG = 5 << 3 | 2, MORE_DIGITS = 0x80, DIGIT_BITS = 7, MOST_LENGTH_BITS = 35 };

static efc_str after(efc_str bytes, size_t offset)
{
    return (efc_str){bytes.data + offset, bytes.size - offset};
}

/* Moves `start` over the beginning of the entry. */
static void replace_start(efc_buf *entry, efc_buf *start)
{
    memcpy(entry->data, start->data, start->size);
    efc_buf_free(start);
}

void efc_entry_make(efc_hash key, efc_str value, efc_buf *entry)
{
    efc_buf_truncate(entry, 0);
    efc_buf_extend(entry, CHECKED_FROM);
    efc_write_hash(entry, key);
    efc_buf_append(entry, value.data, value.size);

    efc_buf start = {0};
    efc_write_u64(&start, 0);
    efc_write_hash(&start, efc_hash_of(after(efc_buf_str(entry), CHECKED_FROM)));
    replace_start(entry, &start);
}

bool efc_entry_is_intact(efc_hash key, efc_str entry)
{
    if (entry.size < EFC_ENTRY_HEADER_SIZE)
        return false;
    efc_reader in = {.rest = after(entry, MARK_SIZE)};
    efc_hash checksum = efc_read_hash(&in);
    return efc_hash_equal(efc_read_hash(&in), key) &&
           efc_hash_equal(checksum, efc_hash_of(after(entry, CHECKED_FROM)));
}

efc_str efc_entry_value(efc_str entry)
{
    return after(entry, EFC_ENTRY_HEADER_SIZE);
}

uint64_t efc_entry_mark(efc_str entry)
{
    return efc_read_u64(&(efc_reader){.rest = entry});
}

void efc_entry_set_mark(efc_buf *entry, uint64_t mark)
{
    efc_buf start = {0};
    efc_write_u64(&start, mark);
    replace_start(entry, &start);
}

bool efc_entry_to_wire(efc_str entry, efc_buf *message)
{
    if (entry.size > EFC_WIRE_LIMIT / 2)
        return false;
    efc_buf packed = {0};
    size_t bound = ZSTD_compressBound(entry.size);
    size_t size = ZSTD_compress(efc_buf_extend(&packed, bound), bound, entry.data, entry.size, 1);
    efc_buf_truncate(message, 0);
    if (!ZSTD_isError(size)) {
        efc_buf_putc(message, STDOUT_RAW_TAG);
        for (size_t rest = size; rest; rest >>= DIGIT_BITS)
            efc_buf_putc(message, (char)(rest % MORE_DIGITS | (rest >= MORE_DIGITS ? MORE_DIGITS : 0)));
        efc_buf_append(message, packed.data, size);
    }
    efc_buf_free(&packed);
    return message->size > 0;
}

/* The message's first field, or nothing. bazel-remote adds one of its own after it. */
static efc_str read_stdout_raw(efc_str message)
{
    if (message.size == 0 || message.data[0] != STDOUT_RAW_TAG)
        return (efc_str){0};
    uint64_t size = 0;
    for (size_t at = 1, shift = 0; at < message.size && shift < MOST_LENGTH_BITS; shift += DIGIT_BITS) {
        uint64_t digit = (unsigned char)message.data[at++];
        size |= (digit % MORE_DIGITS) << shift;
        if (digit < MORE_DIGITS)
            return size <= message.size - at ? (efc_str){message.data + at, size} : (efc_str){0};
    }
    return (efc_str){0};
}

bool efc_entry_from_wire(efc_hash key, efc_str message, efc_buf *entry)
{
    efc_buf_truncate(entry, 0);
    efc_str packed = read_stdout_raw(message);
    /* zstd's codes for "unknown" and "damaged" are above the limit too. */
    unsigned long long size = packed.size ? ZSTD_getFrameContentSize(packed.data, packed.size) : 0;
    return size >= EFC_ENTRY_HEADER_SIZE && size <= EFC_WIRE_LIMIT &&
           ZSTD_decompress(efc_buf_extend(entry, size), size, packed.data, packed.size) == size &&
           efc_entry_is_intact(key, efc_buf_str(entry));
}
