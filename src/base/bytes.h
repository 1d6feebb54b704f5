/* Views of bytes, a buffer that builds them and the one checked cursor that reads them back. */
#pragma once

#include "base/memory.h"

#include <string.h>

/* Bytes that someone else owns. They need not end in a NUL. */
typedef struct efc_str {
    const char *data;
    size_t size;
} efc_str;

/* The arguments for "%.*s". */
#define EFC_FMT(str) (int)(str).size, (str).data

static inline efc_str efc_str_of(const char *text)
{
    return (efc_str){text, strlen(text)};
}

static inline bool efc_str_equal(efc_str a, efc_str b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool efc_str_is(efc_str a, const char *text)
{
    return efc_str_equal(a, efc_str_of(text));
}

bool efc_starts_with(const char *text, const char *prefix);
/* Ignores the case of ASCII letters, as file extensions need. */
bool efc_ends_with_any_case(const char *text, const char *suffix);

/* Heap bytes, empty when zeroed. After any write, a NUL follows them. */
typedef struct efc_buf {
    char *data;
    size_t size, capacity;
} efc_buf;

static inline efc_str efc_buf_str(const efc_buf *buf)
{
    return (efc_str){buf->data ? buf->data : "", buf->size};
}

/* Grows the buffer by `size` bytes and returns them, for the caller to fill. */
char *efc_buf_extend(efc_buf *buf, size_t size);
void efc_buf_append(efc_buf *buf, const void *data, size_t size);
void efc_buf_puts(efc_buf *buf, const char *text);
void efc_buf_putc(efc_buf *buf, char c);
void efc_buf_printf(efc_buf *buf, const char *format, ...) EFC_PRINTF(2, 3);
/* Keeps the first `size` bytes, and the memory. */
void efc_buf_truncate(efc_buf *buf, size_t size);
void efc_buf_free(efc_buf *buf);

/* Little-endian fields, for cache entries, keys and messages between processes. */
void efc_write_u32(efc_buf *out, uint32_t value);
void efc_write_u64(efc_buf *out, uint64_t value);
void efc_write_bytes(efc_buf *out, efc_str bytes);
/* `text` may be NULL. */
void efc_write_string(efc_buf *out, const char *text);

/* A read past the end gives zero and sets `overrun`, which stays set. */
typedef struct efc_reader {
    efc_str rest;
    bool overrun;
} efc_reader;

uint32_t efc_read_u32(efc_reader *in);
uint64_t efc_read_u64(efc_reader *in);
/* A number below `limit`, such as an index or an enum. Any other is an overrun. */
uint32_t efc_read_below(efc_reader *in, size_t limit);
/* A count of items of at least `item_size` bytes each. More than can follow is an overrun. */
uint32_t efc_read_count(efc_reader *in, size_t item_size);
/* These point into the reader's bytes. A string is "" after an overrun. */
efc_str efc_read_bytes(efc_reader *in);
const char *efc_read_string(efc_reader *in);
