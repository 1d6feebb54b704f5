#include "base/bytes.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool efc_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool efc_ends_with_any_case(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(text + length - suffix_length, suffix) == 0;
}

char *efc_buf_extend(efc_buf *buf, size_t size)
{
    if (size >= buf->capacity - buf->size) {
        buf->capacity = buf->size + (size > buf->size ? size : buf->size) + 64;
        buf->data = efc_realloc(buf->data, buf->capacity, 1);
    }
    char *added = buf->data + buf->size;
    buf->size += size;
    buf->data[buf->size] = '\0';
    return added;
}

void efc_buf_append(efc_buf *buf, const void *data, size_t size)
{
    char *added = efc_buf_extend(buf, size);
    if (size)
        memcpy(added, data, size);
}

void efc_buf_puts(efc_buf *buf, const char *text)
{
    efc_buf_append(buf, text, strlen(text));
}

void efc_buf_putc(efc_buf *buf, char c)
{
    *efc_buf_extend(buf, 1) = c;
}

void efc_buf_printf(efc_buf *buf, const char *format, ...)
{
    va_list args, again;
    va_start(args, format);
    va_copy(again, args);
    char small[256];
    int length = vsnprintf(small, sizeof small, format, args);
    size_t size = length < 0 ? 0 : (size_t)length;
    if (size < sizeof small)
        efc_buf_append(buf, small, size);
    else
        vsnprintf(efc_buf_extend(buf, size), size + 1, format, again);
    va_end(again);
    va_end(args);
}

void efc_buf_truncate(efc_buf *buf, size_t size)
{
    buf->size = size;
    if (buf->data)
        buf->data[size] = '\0';
}

void efc_buf_free(efc_buf *buf)
{
    free(buf->data);
    *buf = (efc_buf){0};
}

void efc_write_u32(efc_buf *out, uint32_t value)
{
    char *bytes = efc_buf_extend(out, 4);
    for (int i = 0; i < 4; i++)
        bytes[i] = (char)(value >> (8 * i));
}

void efc_write_u64(efc_buf *out, uint64_t value)
{
    efc_write_u32(out, (uint32_t)value);
    efc_write_u32(out, (uint32_t)(value >> 32));
}

void efc_write_bytes(efc_buf *out, efc_str bytes)
{
    efc_write_u32(out, (uint32_t)bytes.size);
    efc_buf_append(out, bytes.data, bytes.size);
}

void efc_write_string(efc_buf *out, const char *text)
{
    efc_write_bytes(out, (efc_str){text, text ? strlen(text) + 1 : 0});
}

static efc_str take(efc_reader *in, size_t size)
{
    if (in->overrun || size > in->rest.size) {
        in->overrun = true;
        return (efc_str){"", 0};
    }
    efc_str taken = {in->rest.data, size};
    in->rest = (efc_str){in->rest.data + size, in->rest.size - size};
    return taken;
}

uint32_t efc_read_u32(efc_reader *in)
{
    efc_str bytes = take(in, 4);
    const uint8_t *b = (const uint8_t *)bytes.data;
    return bytes.size ? b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24 : 0;
}

uint64_t efc_read_u64(efc_reader *in)
{
    uint64_t low = efc_read_u32(in);
    return low | (uint64_t)efc_read_u32(in) << 32;
}

uint32_t efc_read_below(efc_reader *in, size_t limit)
{
    uint32_t value = efc_read_u32(in);
    in->overrun |= value >= limit;
    return in->overrun ? 0 : value;
}

uint32_t efc_read_count(efc_reader *in, size_t item_size)
{
    uint32_t count = efc_read_u32(in);
    in->overrun |= count > in->rest.size / item_size;
    return in->overrun ? 0 : count;
}

efc_str efc_read_bytes(efc_reader *in)
{
    return take(in, efc_read_u32(in));
}

const char *efc_read_string(efc_reader *in)
{
    efc_str bytes = efc_read_bytes(in);
    in->overrun |= bytes.size && bytes.data[bytes.size - 1] != '\0';
    if (in->overrun)
        return "";
    return bytes.size ? bytes.data : NULL;
}
