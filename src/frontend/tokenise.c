/* Splits text into HLSL's tokens. They differ from the preprocessor's: "1.xxxx" is three. */
#include "frontend/unit.h"

typedef struct scanner {
    const char *at, *end;
} scanner;

static char peek(const scanner *s, size_t ahead)
{
    return (size_t)(s->end - s->at) > ahead ? s->at[ahead] : '\n';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c)
{
    return is_digit(c) || c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static void skip_while(scanner *s, bool (*belongs)(char))
{
    while (s->at < s->end && belongs(*s->at))
        s->at++;
}

static void scan_number(scanner *s)
{
    skip_while(s, is_digit);
    if (peek(s, 0) == '.' && !is_one_of(peek(s, 1), "xyzwrgba")) {
        s->at++;
        skip_while(s, is_digit);
        s->at += peek(s, 0) == '#';
    }
    if (is_one_of(peek(s, 0), "eE") && is_one_of(peek(s, 1), "+-"))
        s->at += 2;
    skip_while(s, is_word_character);
}

static size_t punctuator_size(const scanner *s)
{
    char first = peek(s, 0), second = peek(s, 1);
    if (second == first && is_one_of(first, "<>"))
        return peek(s, 2) == '=' ? 3 : 2;
    if (second == first)
        return is_one_of(first, "+-&|:") ? 2 : 1;
    return second == '=' && is_one_of(first, "+-*/%&|^<>!") ? 2 : 1;
}

static void skip_line(scanner *s)
{
    while (peek(s, 0) != '\n')
        s->at++;
}

static hl_token_kind scan(scanner *s)
{
    char first = *s->at;
    if (is_digit(first) || (first == '.' && is_digit(peek(s, 1)))) {
        scan_number(s);
        return HL_NUMBER;
    }
    if (is_word_character(first)) {
        skip_while(s, is_word_character);
        return HL_WORD;
    }
    if (first == '"' || first == '\'' || first == '#' || (first & 0x80)) {
        skip_line(s);
        return first == '"' || first == '\'' ? HL_QUOTED : HL_PUNCTUATOR;
    }
    s->at += first == '=' && peek(s, 1) == '=' ? 2 : punctuator_size(s);
    return HL_PUNCTUATOR;
}

const hl_token *hl_tokenise(hl_unit *u, efc_str text, uint32_t at)
{
    EFC_VEC(hl_token) tokens = {.capacity = text.size / 3 + 8};
    tokens.items = EFC_NEW(&u->arena, hl_token, tokens.capacity);
    bool row_major = false;
    for (scanner s = {text.data, text.data + text.size}; s.at < s.end;) {
        if (*s.at == '\n' || *s.at == ' ') {
            at += *s.at++ == '\n';
            continue;
        }
        hl_token token = {.text.data = s.at, .at = at, .row_major = row_major};
        token.kind = (uint8_t)scan(&s);
        token.text.size = (size_t)(s.at - token.text.data);
        if (hl_is(&token, "#row_major") || hl_is(&token, "#column_major"))
            row_major = hl_is(&token, "#row_major");
        else
            HL_PUSH(u, tokens, token);
    }
    uint32_t last = tokens.count ? tokens.items[tokens.count - 1].at : SMAP_NONE;
    for (int i = 0; i < 3; i++)
        HL_PUSH(u, tokens, (hl_token){.text = {"", 0}, .at = last, .kind = HL_END});
    return tokens.items;
}
