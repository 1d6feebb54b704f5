#include "codegen/c_names.h"

#include "base/path.h"

#include <ctype.h>

/* The keywords of C and C++, and macros and types that compilers and common headers define. */
static const char reserved[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t"
    " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " decltype default delete do double dynamic_cast else enum explicit export extern false float for friend"
    " goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private"
    " protected public register reinterpret_cast requires restrict return short signed sizeof static"
    " static_assert static_cast struct switch template this thread_local throw true try typedef typeid"
    " typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq"
    " _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic _Imaginary _Noreturn _Pragma _Static_assert"
    " _Thread_local _Float16 _Float32 _Float64 _Float128 _Decimal32 _Decimal64 _Decimal128 _Accum _Fract _Sat"
    " _LP64 _WIN32 _WIN64 NULL EOF errno linux unix i386 near far small complex interface offsetof size_t"
    " stdin stdout stderr uint8_t int32_t uint32_t int64_t uint64_t main ";

const char *efc_c_word(efc_arena *arena, const char *text, efc_letter_case letters)
{
    char *word = EFC_NEW(arena, char, strlen(text) + 1), *end = word;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (isalnum(*c))
            *end++ = (char)(letters == EFC_CASE_LOWER   ? tolower(*c)
                            : letters == EFC_CASE_UPPER ? toupper(*c)
                                                        : *c);
        else if (end > word && end[-1] != '_')
            *end++ = '_';
    }
    if (end > word && end[-1] == '_')
        end[-1] = '\0';
    return word;
}

const char *efc_c_name(efc_arena *arena, efc_table *scope, const char *text, efc_letter_case letters)
{
    const char *word = efc_c_word(arena, text, letters);
    const char *start = !isalpha((unsigned char)*word) ? "n" : *text == '_' ? "_" : "";
    const char *stem = efc_arena_printf(arena, "%s%s", start, word), *name = stem;
    if (strstr(reserved, efc_arena_printf(arena, " %s ", stem)))
        name = efc_arena_printf(arena, "%s_", stem);
    /* A name's value is the last number that was tried after it. */
    efc_hash first = efc_hash_string(name);
    for (uint32_t number = efc_table_get(scope, first);
         efc_table_get(scope, efc_hash_string(name)) != EFC_ABSENT;) {
        name = efc_arena_printf(arena, "%s_%u", stem, ++number);
        efc_table_set(scope, first, number);
    }
    efc_table_set(scope, efc_hash_string(name), 1);
    return name;
}

static const char *name_alone(efc_arena *arena, const char *text)
{
    efc_table scope = {0};
    const char *name = efc_c_name(arena, &scope, text, EFC_CASE_KEEP);
    efc_table_free(&scope);
    return name;
}

bool efc_c_is_name(const char *text)
{
    efc_arena arena = {0};
    bool same = strcmp(name_alone(&arena, text), text) == 0;
    efc_arena_free(&arena);
    return same;
}

const char *efc_c_name_of_file(efc_arena *arena, const char *path)
{
    const char *name = efc_path_name(path), *dot = strrchr(name, '.');
    return name_alone(arena, dot ? efc_arena_copy(arena, name, (size_t)(dot - name)) : name);
}

const char *efc_c_comment(efc_arena *arena, const char *text)
{
    char *safe = efc_arena_strdup(arena, text);
    for (char *c = safe; *c; c++)
        if (!isprint((unsigned char)*c) || strchr("*\\?", *c))
            *c = '_';
    return safe;
}
