#include "translate/polish.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || is_digit(c) || c == '_';
}

char *efc_keep_text(efc_arena *arena, efc_buf *text)
{
    char *kept = efc_arena_copy(arena, text->data, text->size);
    efc_buf_free(text);
    return kept;
}

static void write_number(efc_buf *out, uint32_t number)
{
    char digits[10];
    size_t at = sizeof digits;
    do {
        digits[--at] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    efc_buf_append(out, digits + at, sizeof digits - at);
}

/* Some compilers read a literal as a double first, so it must be right both ways. */
static void write_float(efc_buf *out, float value)
{
    char text[32];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)value);
        if (strtof(text, NULL) == value && (float)strtod(text, NULL) == value)
            break;
    }
    efc_buf_puts(out, text);
    if (!strpbrk(text, ".e"))
        efc_buf_puts(out, ".0");
}

/* The end of the number that starts here, with its exponent and suffix. */
static const char *skip_number(const char *at)
{
    while (is_word_character(*at) || *at == '.' || ((*at == '-' || *at == '+') && at[-1] == 'e'))
        at++;
    return at;
}

static bool is_long_float(const char *start, const char *end)
{
    size_t length = (size_t)(end - start);
    return length > FLT_DIG + 2 && is_digit(end[-1]) && memchr(start, '.', length);
}

/* The digits of the id in a name that SPIRV-Cross made from one, or NULL. */
static const char *id_in_name(const char *word)
{
    if (word[0] != '_' && word[1] == 'p' &&
        (efc_starts_with(word, "mp_copy_") || efc_starts_with(word, "hp_copy_")))
        word += strlen("mp_copy");
    return word[0] == '_' && is_digit(word[1]) ? word + 1 : NULL;
}

char *efc_polish_text(efc_arena *arena, const char *text, const uint32_t *numbers, size_t number_count)
{
    efc_buf out = {0};
    const char *copied = text, *at = text;
    while (*at) {
        const char *start = at, *digits;
        if (!is_word_character(*at)) {
            at++;
        } else if (is_digit(*at)) {
            at = skip_number(at);
            if (!is_long_float(start, at))
                continue;
            efc_buf_append(&out, copied, (size_t)(start - copied));
            write_float(&out, strtof(start, NULL));
            copied = at;
        } else if ((digits = id_in_name(at)) != NULL) {
            size_t id = 0;
            for (at = digits; is_digit(*at); at++)
                id = id * 10 + (size_t)(*at - '0');
            efc_buf_append(&out, copied, (size_t)(digits - copied));
            /* SPIRV-Cross makes ids of its own too. A leading zero keeps those apart. */
            bool known = id < number_count && numbers[id] != 0;
            if (!known)
                efc_buf_putc(&out, '0');
            write_number(&out, known ? numbers[id] : (uint32_t)id);
            copied = at;
            while (is_word_character(*at))
                at++;
        } else {
            while (is_word_character(*at))
                at++;
        }
    }
    efc_buf_append(&out, copied, (size_t)(at - copied));
    return efc_keep_text(arena, &out);
}

/* Removes a word wherever it is not the end of a longer one. */
static void remove_word(char *text, const char *word)
{
    char *to = text;
    const char *from = text;
    for (const char *found = strstr(text, word); found; found = strstr(found + strlen(word), word)) {
        if (is_word_character(found[-1]))
            continue;
        memmove(to, from, (size_t)(found - from));
        to += found - from;
        from = found + strlen(word);
    }
    memmove(to, from, strlen(from) + 1);
}

char *efc_essl_to_glsl(efc_arena *arena, const char *text)
{
    do
        text = strchr(text, '\n') + 1;
    while (efc_starts_with(text, "precision "));
    efc_buf out = {0};
    efc_buf_puts(&out, "#version 330\n");
    efc_buf_puts(&out, text);
    remove_word(out.data, "highp ");
    remove_word(out.data, "mediump ");
    efc_buf_truncate(&out, strlen(out.data));
    return efc_keep_text(arena, &out);
}
