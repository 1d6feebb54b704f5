#include "pack/encode.h"

#include "pack/pack.h"

void efc_encode_number(efc_buf *out, uint32_t number)
{
    for (; number >= 0x80; number >>= 7)
        efc_buf_putc(out, (char)(number | 0x80));
    efc_buf_putc(out, (char)number);
}

void efc_encode_bytes(efc_buf *out, efc_str bytes)
{
    efc_encode_number(out, (uint32_t)bytes.size);
    efc_buf_append(out, bytes.data, bytes.size);
}

static uint32_t number_at(const char *at, size_t size)
{
    uint32_t number = (uint8_t)*at;
    if (size == sizeof number)
        memcpy(&number, at, sizeof number);
    return number;
}

static const char *pointer_at(const char *at)
{
    const char *pointer;
    memcpy((void *)&pointer, at, sizeof pointer);
    return pointer;
}

static void encode_string(efc_buf *out, const char *text)
{
    efc_buf_append(out, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void encode_field(efc_buf *out, const smap_field *field, const char *record)
{
    const char *at = record + field->offset;
    bool counted = field->kind == SMAP_FIELD_BYTES || field->kind == SMAP_FIELD_LIST;
    uint32_t count = counted ? number_at(record + field->count_offset, sizeof count) : field->size;
    switch ((smap_field_kind)field->kind) {
    case SMAP_FIELD_NUMBER:
        efc_encode_number(out, number_at(at, field->size));
        break;
    case SMAP_FIELD_WORDS:
        efc_encode_number(out, count);
        for (uint32_t i = 0; i < count; i++)
            efc_encode_number(out, number_at(at + i * sizeof count, sizeof count));
        break;
    case SMAP_FIELD_STRING:
        encode_string(out, pointer_at(at));
        break;
    case SMAP_FIELD_OPTIONAL_STRING:
        efc_encode_number(out, pointer_at(at) != NULL);
        if (pointer_at(at))
            encode_string(out, pointer_at(at));
        break;
    case SMAP_FIELD_BYTES:
        efc_encode_bytes(out, (efc_str){pointer_at(at), count});
        break;
    case SMAP_FIELD_LIST:
        efc_encode_number(out, count);
        for (size_t i = 0; i < count; i++)
            efc_encode_record(out, field->item, pointer_at(at) + i * smap_layout_get(field->item)->size);
        break;
    case SMAP_FIELD_INDEX:
        efc_encode_bytes(out, *(const efc_str *)(const void *)pointer_at(at));
        break;
    }
}

void efc_encode_record(efc_buf *out, smap_layout_id id, const void *record)
{
    const smap_layout *layout = smap_layout_get(id);
    size_t start = out->size;
    for (uint32_t f = 0; f < layout->field_count; f++)
        encode_field(out, &layout->fields[f], record);
    if (id < SMAP_LAYOUT_FIRST_RECORD)
        return;

    /* The size goes in front, and is known only now. */
    char digits[5];
    size_t size = out->size - start;
    efc_encode_number(out, (uint32_t)size);
    size_t digit_count = out->size - start - size;
    memcpy(digits, out->data + start + size, digit_count);
    memmove(out->data + start + digit_count, out->data + start, size);
    memcpy(out->data + start, digits, digit_count);
}

void efc_reflection_encode(efc_buf *out, const smap_reflection *reflection)
{
    efc_encode_record(out, SMAP_LAYOUT_REFLECTION, reflection);
}
