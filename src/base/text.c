#include "base/text.h"

#include "base/file.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>

static bool convert(efc_buf *text, const char *to, const char *from)
{
    efc_buf utf8 = {0};
    size_t in_left = text->size, out_left = text->size * 2;
    char *in = text->data, *out = efc_buf_extend(&utf8, out_left);
    iconv_t converter = iconv_open(to, from);
    bool opened = (intptr_t)converter != -1;
    bool converted = opened && iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    if (opened)
        iconv_close(converter);
    efc_buf_truncate(&utf8, utf8.size - out_left);
    efc_buf_free(text);
    *text = utf8;
    return converted;
}

void efc_text_keep_utf8(efc_buf *text)
{
    convert(text, "UTF-8//IGNORE", "UTF-8");
}

const char *efc_text_read(const char *path, efc_buf *out)
{
    int error = efc_file_read(path, EFC_TEXT_LIMIT, out);
    if (error == EFBIG)
        return "the file is larger than the limit of 16 MiB";
    if (error)
        return error == EINVAL ? "it is not a regular file" : strerror(error);
    if (efc_starts_with(out->data, "\xEF\xBB\xBF")) {
        memmove(out->data, out->data + 3, out->size - 3);
        efc_buf_truncate(out, out->size - 3);
    } else if (efc_starts_with(out->data, "\xFF\xFE") || efc_starts_with(out->data, "\xFE\xFF")) {
        if (!convert(out, "UTF-8", "UTF-16"))
            return "the file starts as UTF-16 but is not valid UTF-16; save it as UTF-8";
    }
    return memchr(out->data, 0, out->size) ? "the file holds a NUL byte; save it as UTF-8 text" : NULL;
}

enum { LONGEST_WORD = 64 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, blind to letter case. */
static size_t edit_distance(efc_str a, efc_str b)
{
    size_t row[LONGEST_WORD + 1];
    for (size_t j = 0; j <= b.size; j++)
        row[j] = j;
    for (size_t i = 0; i < a.size; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b.size; j++) {
            size_t replace = diagonal + (tolower((uint8_t)a.data[i]) != tolower((uint8_t)b.data[j]));
            diagonal = row[j + 1];
            row[j + 1] = least(replace, least(row[j], row[j + 1]) + 1);
        }
    }
    return row[b.size];
}

const char *efc_text_nearest(const char *word, const char *const *candidates, size_t count)
{
    efc_str wanted = efc_str_of(word);
    const char *best = NULL;
    size_t best_distance = wanted.size < 3 ? 1 : (wanted.size + 4) / 3; /* just too far */
    for (size_t i = 0; i < count && wanted.size <= LONGEST_WORD; i++) {
        size_t distance = edit_distance(efc_str_of(candidates[i]), wanted);
        if (distance < best_distance) {
            best = candidates[i];
            best_distance = distance;
        }
    }
    return best;
}
