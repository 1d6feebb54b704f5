#include "cli/print.h"

#include "base/system.h"
#include "base/text.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ERRORS = 100 };

static const struct {
    const char *name, *colour;
} severities[] = {
    [EFC_NOTE] = {"note", "\033[1;36m"},
    [EFC_WARNING] = {"warning", "\033[1;35m"},
    [EFC_ERROR] = {"error", "\033[1;31m"},
};

/* A user's control characters must not reach the terminal or start a line of their own. */
static void put_text(efc_buf *out, efc_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        efc_buf_putc(out, (char)((c < ' ' && c != '\t') || c == 0x7F ? ' ' : c));
    }
}

static void put_location(efc_buf *out, efc_location at, efc_diag_format format)
{
    bool msvc = format == EFC_FORMAT_MSVC;
    put_text(out, efc_str_of(at.file ? at.file : "effectc"));
    if (!at.line)
        return;
    efc_buf_printf(out, "%c%u", msvc ? '(' : ':', at.line);
    if (at.column)
        efc_buf_printf(out, "%c%u", msvc ? ',' : ':', at.column);
    efc_buf_puts(out, msvc ? ")" : "");
}

/* Shows the line, or of a long one the part around the column, with a caret under it. */
static void put_source_line(efc_buf *out, const char *line, uint32_t column)
{
    enum { WIDEST = 160 };
    size_t length = strlen(line), caret = column && column <= length + 1 ? column - 1 : 0;
    size_t start = length > WIDEST && caret > WIDEST / 2 ? caret - WIDEST / 2 : 0;
    efc_buf_puts(out, "    ");
    put_text(out, (efc_str){line + start, length - start > WIDEST ? WIDEST : length - start});
    if (column) {
        efc_buf_puts(out, "\n    ");
        for (size_t i = start; i < caret; i++)
            if ((line[i] & 0xC0) != 0x80)
                efc_buf_putc(out, line[i] == '\t' ? '\t' : ' ');
        efc_buf_putc(out, '^');
    }
    efc_buf_putc(out, '\n');
}

static void put_plain(efc_buf *out, const efc_diag *diag, efc_diag_format format)
{
    bool colour = efc_stderr_is_terminal() && !getenv("NO_COLOR");
    put_location(out, diag->at, format);
    efc_buf_printf(out, ": %s%s:%s ", colour ? severities[diag->severity].colour : "",
                   severities[diag->severity].name, colour ? "\033[0m" : "");
    put_text(out, efc_str_of(diag->text));
    efc_buf_putc(out, '\n');
    if (diag->source_line)
        put_source_line(out, diag->source_line, diag->at.column);
    for (uint32_t i = 0; i < diag->include_depth; i++) {
        efc_buf_puts(out, "  included from ");
        put_location(out, diag->included_from[i], format);
        efc_buf_putc(out, '\n');
    }
    if (diag->example) {
        bool several = diag->variant_count != 1;
        efc_buf_printf(out, "  in %" PRIu64 " variant%s ", diag->variant_count, several ? "s, such as" : ":");
        put_text(out, efc_str_of(diag->example));
        efc_buf_putc(out, '\n');
    }
}

static cJSON *location_json(efc_location at)
{
    cJSON *object = cJSON_CreateObject();
    if (at.file)
        cJSON_AddStringToObject(object, "file", at.file);
    if (at.line)
        cJSON_AddNumberToObject(object, "line", at.line);
    if (at.column)
        cJSON_AddNumberToObject(object, "column", at.column);
    return object;
}

static void put_json(efc_buf *out, const efc_diag *diag)
{
    cJSON *object = location_json(diag->at);
    cJSON_AddStringToObject(object, "severity", severities[diag->severity].name);
    cJSON_AddStringToObject(object, "message", diag->text);
    cJSON *chain = cJSON_AddArrayToObject(object, "includedFrom");
    for (uint32_t i = 0; i < diag->include_depth; i++)
        cJSON_AddItemToArray(chain, location_json(diag->included_from[i]));
    if (diag->example) {
        cJSON_AddNumberToObject(object, "variants", (double)diag->variant_count);
        cJSON_AddStringToObject(object, "example", diag->example);
    }
    char *text = cJSON_PrintUnformatted(object);
    efc_buf_printf(out, "%s\n", text ? text : "{}");
    cJSON_free(text);
    cJSON_Delete(object);
}

void efc_diags_print(efc_diags *diags, efc_diag_format format)
{
    efc_buf out = {0};
    size_t errors = 0;
    for (size_t i = 0; i < diags->list.count; i++) {
        const efc_diag *diag = &diags->list.items[i];
        if (format == EFC_FORMAT_JSON)
            put_json(&out, diag);
        else if (diag->severity != EFC_ERROR || errors++ < MOST_ERRORS)
            put_plain(&out, diag, format);
    }
    if (errors > MOST_ERRORS)
        efc_buf_printf(&out, "effectc: note: %zu more errors are not shown; --diagnostics json lists all\n",
                       errors - MOST_ERRORS);
    if (format == EFC_FORMAT_JSON && out.size)
        efc_text_keep_utf8(&out);
    fputs(efc_buf_str(&out).data, stderr);
    efc_buf_free(&out);
    efc_diags_free(diags);
}
