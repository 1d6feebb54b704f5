#include "effect/document.h"

#include "base/text.h"
#include "hlsl/builtin.h"

#include <ctype.h>
#include <stdlib.h>

enum { DEEPEST_NESTING = 64, MOST_REPORTS = 50 };

/* ---- Reports ---- */

static bool ends_line(const char *c)
{
    return *c == '\n' || (*c == '\r' && c[1] != '\n');
}

static efc_mark mark_at(const efc_document *doc, size_t offset)
{
    efc_mark mark = {(uint32_t)offset, 1, 1};
    for (size_t i = 0; i < offset; i++) {
        mark.line += ends_line(doc->text.data + i);
        mark.column = ends_line(doc->text.data + i) ? 1 : mark.column + 1;
    }
    return mark;
}

static EFC_PRINTF(4, 0) void report(efc_document *doc, efc_severity severity, efc_mark mark,
                                    const char *format, va_list args)
{
    bool is_first_error = severity == EFC_ERROR && !doc->failed;
    doc->failed |= severity == EFC_ERROR;
    if (doc->report_count++ >= MOST_REPORTS && !is_first_error)
        return;
    efc_arena scratch = {0};
    const char *line = doc->text.data + mark.offset - (mark.column - 1);
    efc_diags_add(doc->reading->diags,
                  &(efc_diag){.severity = severity,
                              .at = {doc->file, mark.line, mark.column},
                              .text = efc_arena_vprintf(&scratch, format, args),
                              .source_line = efc_arena_copy(&scratch, line, strcspn(line, "\r\n"))});
    efc_arena_free(&scratch);
}

static EFC_PRINTF(3, 4) bool fail_at(efc_document *doc, size_t offset, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(doc, EFC_ERROR, mark_at(doc, offset), format, args);
    va_end(args);
    return false;
}

efc_location efc_document_locate(const efc_document *doc, const cJSON *node)
{
    efc_mark mark = doc->marks.items[node->valueint];
    return (efc_location){doc->file, mark.line, mark.column};
}

bool efc_document_error(efc_document *doc, const cJSON *node, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(doc, EFC_ERROR, doc->marks.items[node->valueint], format, args);
    va_end(args);
    return false;
}

void efc_document_warn(efc_document *doc, const cJSON *node, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(doc, EFC_WARNING, doc->marks.items[node->valueint - (node->string != NULL)], format, args);
    va_end(args);
}

/* ---- Before cJSON: blank out what it would refuse, in a copy, and mark where values start ---- */

typedef struct scanner {
    efc_document *doc;
    char *text, *next, *line_start;
    uint32_t line;
} scanner;

static bool scan_fail(scanner *s, const char *at, const char *cause)
{
    return fail_at(s->doc, (size_t)(at - s->text), "%s", cause);
}

static void add_mark(scanner *s)
{
    efc_mark mark = {(uint32_t)(s->next - s->text), s->line, (uint32_t)(s->next - s->line_start) + 1};
    EFC_PUSH(s->doc->marks, mark);
}

static void blank_until(scanner *s, const char *end)
{
    for (; s->next < end; *s->next++ = ' ') {
        if (ends_line(s->next)) {
            s->line++;
            s->line_start = s->next + 1;
        }
    }
}

static bool skip_comment(scanner *s)
{
    const char *end = s->next + strcspn(s->next, "\r\n");
    if (s->next[1] == '*') {
        end = strstr(s->next + 2, "*/");
        if (!end)
            return scan_fail(s, s->next, "this comment has no end");
        end += 2;
    }
    blank_until(s, end);
    return true;
}

static bool is_escape(const char *after_backslash)
{
    if (*after_backslash != 'u')
        return *after_backslash && strchr("\"\\/bfnrt", *after_backslash);
    for (int i = 1; i <= 4; i++)
        if (!isxdigit((unsigned char)after_backslash[i]))
            return false;
    return true;
}

static bool skip_string(scanner *s)
{
    char *start = s->next, *end = start + 1;
    bool is_raw_path = false;
    while (*(end += strcspn(end, "\"\\\n")) == '\\' && end[1] && end[1] != '\n') {
        if (efc_starts_with(end, "\\u0000"))
            return scan_fail(s, end, "text cannot hold \\u0000");
        is_raw_path |= !is_escape(end + 1);
        end += 2;
    }
    if (*end != '"')
        return scan_fail(s, start, "this text has no closing quote on its line");
    /* A backslash that starts no escape shows a Windows path, typed without doubling them. */
    for (char *c = start; is_raw_path && c < end; c++)
        if (*c == '\\' && (c[1] != '"' || c + 1 == end))
            *c = '/';
    s->next = end + 1;
    return true;
}

static bool scan(scanner *s)
{
    char *comma = NULL; /* the last token, if it is a comma after a value */
    bool after_value = false;
    int depth = 0;
    for (char c; (c = *s->next) != '\0';) {
        if (c == ' ') {
            while (*++s->next == ' ')
                ;
            continue;
        }
        if ((unsigned char)c < ' ') {
            blank_until(s, s->next + 1);
            continue;
        }
        if (c == '/' && (s->next[1] == '/' || s->next[1] == '*')) {
            if (!skip_comment(s))
                return false;
            continue;
        }
        bool opens = c == '{' || c == '[', closes = c == '}' || c == ']', separates = c == ',' || c == ':';
        if (closes && comma)
            *comma = ' ';
        comma = c == ',' && after_value ? s->next : NULL;
        after_value = !opens && !separates;
        depth += opens - closes;
        if (depth > DEEPEST_NESTING)
            return scan_fail(s, s->next, "the JSON is nested deeper than the limit of 64");
        if (!closes && !separates)
            add_mark(s);
        if (c == '"' && !skip_string(s))
            return false;
        if (c != '"')
            s->next += opens || closes || separates ? 1 : 1 + strcspn(s->next + 1, " \t\r\n,:{}[]\"/");
    }
    return true;
}

/* ---- After cJSON ---- */

static bool report_syntax(efc_document *doc, const char *text, const char *stop)
{
    /* For a key without quotes, cJSON stops one byte into it. */
    size_t offset = (size_t)(stop - text);
    for (size_t i = 0; i < doc->marks.count; i++)
        if (doc->marks.items[i].offset + 1 == offset && !strchr("\"{[", stop[-1]) &&
            !isdigit((unsigned char)stop[-1]))
            offset--;
    size_t before = offset;
    while (before > 0 && text[before - 1] == ' ')
        before--;
    char found = text[offset], last = before ? text[before - 1] : ',';
    if (!found)
        return fail_at(doc, before,
                       before ? "invalid JSON: the file ends before all its brackets are closed"
                              : "the file is empty; it should hold a JSON object");
    const char *cause = "unexpected character";
    /* The scanner leaves only well-formed escapes, and cJSON stops at one that is no character. */
    if (efc_starts_with(text + offset, "\\u"))
        cause = "this \\u escape is only half of a surrogate pair";
    else if (!strchr("{[,:", last))
        cause = "expected ',', ':' or a closing bracket that matches";
    else if (found == '\'' || (unsigned char)found >= 0x80 || isalpha((unsigned char)found))
        cause = "keys and text need plain double quotes; other values are numbers, true, false and null";
    return fail_at(doc, offset, "invalid JSON: %s", cause);
}

static void reject_duplicate_keys(efc_document *doc, const cJSON *object)
{
    enum { FEW = 12 }; /* up to which comparing costs less than hashing */
    efc_table seen = {0};
    bool few = cJSON_GetArraySize(object) <= FEW;
    for (const cJSON *member = object->child; member && member->string; member = member->next) {
        int first =
            few ? cJSON_GetObjectItemCaseSensitive(object, member->string)->valueint
                : (int)efc_table_add(&seen, efc_hash_string(member->string), (uint32_t)member->valueint);
        if (first != member->valueint)
            efc_document_error(doc, member, "duplicate key \"%s\"; it is first given on line %u",
                               member->string, doc->marks.items[first].line);
    }
    efc_table_free(&seen);
}

/* No value here depends on the spaces around it. */
static void trim(char *text)
{
    size_t start = strspn(text, " "), end = strlen(text);
    while (end > start && text[end - 1] == ' ')
        end--;
    memmove(text, text + start, end - start);
    text[end - start] = '\0';
}

/* Pairs nodes with marks, and tidies and checks them. Returns the next mark's index. */
static int number_nodes(efc_document *doc, cJSON *node, int index)
{
    node->valueint = index < (int)doc->marks.count ? index : (int)doc->marks.count - 1;
    index++;
    if (node->valuestring)
        trim(node->valuestring);
    for (cJSON *child = node->child; child; child = child->next)
        index = number_nodes(doc, child, index + (child->string != NULL));
    if (cJSON_IsObject(node))
        reject_duplicate_keys(doc, node);
    return index;
}

bool efc_document_parse(efc_document *doc)
{
    if (doc->root)
        return !doc->failed;
    efc_buf strict = {0};
    efc_buf_append(&strict, efc_buf_str(&doc->text).data, doc->text.size);
    const char *stop = strict.data;
    if (scan(&(scanner){doc, strict.data, strict.data, strict.data, 1})) {
        doc->root = cJSON_ParseWithLengthOpts(strict.data, strict.size + 1, &stop, true);
        if (!doc->root)
            report_syntax(doc, strict.data, stop);
    }
    efc_buf_free(&strict);
    if (!doc->root)
        return false;
    number_nodes(doc, doc->root, 0);
    if (!cJSON_IsObject(doc->root))
        efc_document_error(doc, doc->root, "the file should hold a JSON object, in braces");
    return !doc->failed;
}

const char *efc_document_read(efc_document *doc, efc_reading *reading, const char *file)
{
    *doc = (efc_document){.reading = reading, .file = file};
    if (!efc_is_builtin_path(file))
        return efc_text_read(file, &doc->text);
    efc_str text = efc_builtin_find(efc_arena_copy(reading->arena, file + 1, strlen(file) - 2));
    efc_buf_append(&doc->text, text.data, text.size);
    return text.data ? NULL : "there is no such built-in file";
}

bool efc_document_finish(efc_document *doc, const char *failure)
{
    doc->failed |= failure != NULL;
    return failure ? efc_fail(doc->reading->diags, doc->file, "cannot read it: %s", failure)
                   : efc_document_parse(doc);
}

bool efc_document_load(efc_document *doc, efc_reading *reading, const char *file)
{
    return efc_document_finish(doc, efc_document_read(doc, reading, file));
}

void efc_document_free(efc_document *doc)
{
    cJSON_Delete(doc->root);
    efc_buf_free(&doc->text);
    free(doc->marks.items);
    *doc = (efc_document){0};
}
