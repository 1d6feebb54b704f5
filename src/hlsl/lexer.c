/* C's first three phases: lines are spliced, comments dropped, and the rest cut into tokens. */
#include "hlsl/token.h"

#include <stdlib.h>

typedef struct splice {
    uint32_t at;      /* in the spliced text */
    uint32_t removed; /* bytes taken out up to here */
} splice;

typedef EFC_VEC(splice) splices;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The length of a space that comes with text pasted from a page or typed through an input method, or 0.
 * As part of a name it would silently turn a condition false. */
static size_t wide_space_length(const char *at)
{
    static const char *const spaces[] = {u8"\u00A0", u8"\u1680", u8"\u2000", u8"\u2001", u8"\u2002",
                                         u8"\u2003", u8"\u2004", u8"\u2005", u8"\u2006", u8"\u2007",
                                         u8"\u2008", u8"\u2009", u8"\u200A", u8"\u200B", u8"\u202F",
                                         u8"\u205F", u8"\u2060", u8"\u3000", u8"\uFEFF"};
    for (size_t i = 0; (*at & 0x80) && i < EFC_COUNT(spaces); i++)
        if (efc_starts_with(at, spaces[i]))
            return strlen(spaces[i]);
    return 0;
}

static bool is_word(const char *at)
{
    char c = *at;
    if (c & 0x80)
        return !wide_space_length(at);
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$';
}

static bool is_newline(char c)
{
    return c == '\n' || c == '\r';
}

/* The length of the splice that starts with the backslash at `at`, or 0. */
static size_t splice_length(efc_str text, size_t at)
{
    /* In Shift-JIS and GBK, the second byte of a comment's last character may look like a backslash. */
    if (at > 0 && (text.data[at - 1] & 0x80))
        return 0;
    size_t end = at + 1;
    while (end < text.size && (text.data[end] == ' ' || text.data[end] == '\t'))
        end++;
    if (end == text.size || !is_newline(text.data[end]))
        return 0;
    return end + 1 - at + (text.data[end] == '\r' && end + 1 < text.size && text.data[end + 1] == '\n');
}

static void splice_lines(efc_str text, efc_buf *out, splices *found)
{
    size_t done = 0;
    const char *backslash;
    while ((backslash = memchr(text.data + done, '\\', text.size - done)) != NULL) {
        size_t at = (size_t)(backslash - text.data), length = splice_length(text, at);
        efc_buf_append(out, text.data + done, at - done + !length);
        done = at + (length ? length : 1);
        if (length)
            EFC_PUSH(*found, (splice){(uint32_t)out->size, (uint32_t)(done - out->size)});
    }
    efc_buf_append(out, text.data + done, text.size - done);
}

static const char *number_end(const char *at)
{
    for (at++;; at++) {
        char before = (char)(at[-1] | 0x20);
        bool sign = (*at == '+' || *at == '-') && (before == 'e' || before == 'p');
        bool infinity = *at == '#' && at[-1] == '.' && at[1] == 'I';
        if (!is_word(at) && *at != '.' && !sign && !infinity)
            return at;
    }
}

/* NULL if the line ends first. */
static const char *quoted_end(const char *at)
{
    for (char quote = *at++; *at && !is_newline(*at); at++) {
        if (*at == quote)
            return at + 1;
        at += *at == '\\' && at[1] && !is_newline(at[1]);
    }
    return NULL;
}

static size_t punctuator_length(const char *at)
{
    if (at[1] == '=')
        return strchr("+-*/%&|^<>=!", at[0]) ? 2 : 1;
    if (at[1] != at[0])
        return 1;
    if (at[0] == '<' || at[0] == '>')
        return at[2] == '=' ? 3 : 2;
    if (at[0] == '.')
        return at[2] == '.' ? 3 : 1;
    return strchr("+-&|#:", at[0]) ? 2 : 1;
}

static const char *token_end(const char *at, uint8_t *kind)
{
    if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        *kind = EFC_TOKEN_NUMBER;
        return number_end(at);
    }
    if (is_word(at)) {
        *kind = EFC_TOKEN_IDENTIFIER;
        while (is_word(at))
            at++;
        return at;
    }
    const char *end = *at == '"' || *at == '\'' ? quoted_end(at) : NULL;
    if (end) {
        *kind = *at == '"' ? EFC_TOKEN_STRING : EFC_TOKEN_CHARACTER;
        return end;
    }
    *kind = EFC_TOKEN_PUNCTUATOR;
    return at + punctuator_length(at);
}

/* Skips white space and comments, and notes them in the next token. Stops at an endless comment. */
static const char *skip_space(const char *at, efc_token *next)
{
    enum { DOS_END_OF_FILE = 0x1A };
    for (;; next->after_space = true) {
        const char *close;
        if (*at == ' ' || (*at >= '\t' && *at <= '\r') || *at == DOS_END_OF_FILE)
            next->starts_line |= is_newline(*at++);
        else if (wide_space_length(at))
            at += wide_space_length(at);
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\r\n");
        else if (at[0] == '/' && at[1] == '*' && (close = strstr(at + 2, "*/")) != NULL)
            at = close + 2;
        else
            return at;
    }
}

uint32_t efc_tokenise(efc_atoms *atoms, efc_str text, efc_tokens *tokens)
{
    efc_buf spliced = {0};
    splices found = {0};
    splice_lines(text, &spliced, &found);

    uint32_t endless_comment = EFC_ABSENT, removed = 0;
    size_t passed = 0;
    efc_token token = {.starts_line = true};
    for (const char *at = skip_space(spliced.data, &token); *at; at = skip_space(at, &token)) {
        uint32_t offset = (uint32_t)(at - spliced.data);
        while (passed < found.count && found.items[passed].at <= offset)
            removed = found.items[passed++].removed;
        token.offset = offset + removed;
        if (at[0] == '/' && at[1] == '*') {
            endless_comment = token.offset;
            break;
        }
        const char *end = token_end(at, &token.kind);
        token.atom = efc_atoms_intern(atoms, (efc_str){at, (size_t)(end - at)});
        EFC_PUSH(*tokens, token);
        token = (efc_token){0};
        at = end;
    }
    efc_buf_free(&spliced);
    free(found.items);
    return endless_comment;
}
