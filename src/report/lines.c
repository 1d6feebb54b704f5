#include "report/lines.h"

#include <stdlib.h>

enum { STEP_NEW, STEP_DISTANCE, STEP_COPIED, STEP_SIZE };

static void number_lines(efc_lines *lines, efc_str text)
{
    while (text.size) {
        const char *end = memchr(text.data, '\n', text.size);
        efc_str line = {text.data, end ? (size_t)(end - text.data) : text.size};
        uint32_t fresh = (uint32_t)lines->numbers.count,
                 number = efc_table_add(&lines->numbers, efc_hash_of(line), fresh);
        if (number == fresh) {
            efc_buf_append(&lines->text, line.data, line.size);
            efc_buf_putc(&lines->text, '\n');
        }
        EFC_PUSH(lines->stream, number);
        size_t taken = line.size + (end != NULL);
        text = (efc_str){text.data + taken, text.size - taken};
    }
}

/* The last step, or a new one if it has copied already. */
static uint32_t *open_step(efc_lines *lines)
{
    efc_words *steps = &lines->steps;
    if (!steps->count || steps->items[steps->count - STEP_SIZE + STEP_COPIED])
        for (int i = 0; i < STEP_SIZE; i++)
            EFC_PUSH(*steps, 0);
    return steps->items + steps->count - STEP_SIZE;
}

static efc_hash line_key(const efc_words *stream, size_t at)
{
    return (efc_hash){stream->items[at], EFC_ABSENT};
}

static efc_hash pair_key(const efc_words *stream, size_t at)
{
    return (efc_hash){stream->items[at], at + 1 < stream->count ? stream->items[at + 1] : EFC_ABSENT};
}

void efc_lines_add(efc_lines *lines, efc_str text)
{
    const efc_words *stream = &lines->stream;
    size_t at = stream->count;
    number_lines(lines, text);
    EFC_PUSH(lines->ends, (uint32_t)stream->count);
    while (at < stream->count) {
        uint32_t from = efc_table_get(&lines->last_use, pair_key(stream, at)), *step = open_step(lines);
        from = from != EFC_ABSENT ? from : efc_table_get(&lines->last_use, line_key(stream, at));
        uint32_t length = 1;
        if (from == EFC_ABSENT) {
            step[STEP_NEW]++;
        } else {
            while (at + length < stream->count && stream->items[from + length] == stream->items[at + length])
                length++;
            step[STEP_DISTANCE] = (uint32_t)at - from;
            step[STEP_COPIED] = length;
        }
        for (; length; length--, at++) {
            efc_table_add(&lines->last_use, line_key(stream, at), (uint32_t)at);
            efc_table_set(&lines->last_use, pair_key(stream, at), (uint32_t)at);
        }
    }
}

void efc_lines_free(efc_lines *lines)
{
    efc_buf_free(&lines->text);
    free(lines->steps.items);
    free(lines->ends.items);
    free(lines->stream.items);
    efc_table_free(&lines->numbers);
    efc_table_free(&lines->last_use);
}
