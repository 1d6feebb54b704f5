#include "effect/lists.h"

#include "base/text.h"

#include <stdlib.h>

enum { MOST_REPORTS = 20 };

typedef struct list {
    efc_library *library;
    efc_location at;
    unsigned report_count;
    bool failed;
} list;

/* A stale log may have thousands of lines that no longer apply. */
static EFC_PRINTF(3, 4) void report(list *l, efc_severity severity, const char *format, ...)
{
    efc_reading *reading = &l->library->loading.reading;
    bool is_first_error = severity == EFC_ERROR && !l->failed;
    l->failed |= severity == EFC_ERROR;
    va_list args;
    va_start(args, format);
    if (l->report_count < MOST_REPORTS || is_first_error)
        efc_report(reading->diags, severity, l->at, "%s", efc_arena_vprintf(reading->arena, format, args));
    else if (l->report_count == MOST_REPORTS)
        efc_report(reading->diags, EFC_NOTE, l->at, "more lines like these follow");
    va_end(args);
    l->report_count++;
}

/* Cuts the next column from a line, without the spaces around it. */
static const char *take_column(char **line, const char *separators)
{
    char *column = *line + strspn(*line, " \t"), *end = column + strcspn(column, separators);
    *line = end + (*end != '\0');
    while (end > column && end[-1] == ' ')
        end--;
    *end = '\0';
    return column;
}

static bool names_pass(const char *column, const smap_pass *pass, uint32_t number)
{
    if (!column[strspn(column, "0123456789")])
        return strtoul(column, NULL, 10) == number;
    return strcmp(column, "*") == 0 || strcmp(column, pass->light_mode) == 0;
}

static void add_variant(list *l, efc_entry *entry, uint32_t pass, const char *keywords)
{
    efc_selection selection = efc_keywords_select(&entry->effect.passes[pass], keywords);
    efc_listing *listing = &entry->listings[pass];
    efc_patterns *patterns = selection.is_open ? &listing->open : &listing->exact;
    if (selection.rivals[0].size)
        report(l, EFC_WARNING, "this line is ignored: \"%.*s\" and \"%.*s\" are members of one axis",
               EFC_FMT(selection.rivals[0]), EFC_FMT(selection.rivals[1]));
    else
        EFC_ARENA_PUSH(l->library->loading.reading.arena, *patterns, selection.pattern);
}

static void read_line(list *l, char *line)
{
    const char *separators = strchr(line, '\t') ? "\t" : " ";
    const char *name = take_column(&line, separators), *pass = take_column(&line, separators),
               *keywords = line;
    efc_entry *entry = efc_library_find(l->library, name);
    if (!*pass) {
        report(l, EFC_ERROR,
               "a line should hold an effect, a pass and keywords, with tabs or spaces between them");
        return;
    }
    if (!entry)
        report(l, EFC_WARNING, "this line is ignored: there is no effect \"%s\"%s", name,
               l->report_count < MOST_REPORTS ? efc_library_suggestion(l->library, name) : "");
    if (!entry || entry->state != EFC_ENTRY_SOUND)
        return;

    bool found = false;
    for (uint32_t p = 0; p < entry->effect.description.pass_count; p++) {
        if (names_pass(pass, &entry->descriptions[p], p)) {
            add_variant(l, entry, p, keywords);
            found = true;
        }
    }
    if (!found)
        report(l, EFC_WARNING, "this line is ignored: the effect \"%s\" has no pass \"%s\"", name, pass);
    for (efc_str keyword; found && (keyword = efc_keywords_next(&keywords)).size;)
        if (!efc_keyword_is_placeholder(keyword) && !efc_effect_keyword(&entry->effect, keyword))
            report(l, EFC_WARNING, "the effect \"%s\" has no keyword \"%.*s\"; it is ignored", name,
                   EFC_FMT(keyword));
}

void efc_list_load(efc_library *library, const char *file)
{
    efc_reading *reading = &library->loading.reading;
    EFC_ARENA_PUSH(reading->arena, *library->dependencies, file);
    efc_buf text = {0};
    const char *failure = efc_text_read(file, &text);
    if (failure)
        efc_fail(reading->diags, file, "cannot read this variant list: %s", failure);

    list l = {.library = library, .at.file = file};
    efc_table seen = {0}; /* logs of many sessions repeat most lines */
    for (char *rest = failure ? NULL : text.data; rest && *rest;) {
        char *line = rest;
        size_t length = strcspn(line, "\r\n");
        rest += length + (efc_starts_with(line + length, "\r\n") ? 2 : line[length] != '\0');
        line[length] = '\0';
        l.at.line++;
        /* Concatenated files bring their byte-order marks along. */
        line += efc_starts_with(line, "\xEF\xBB\xBF") ? 3 : 0;
        line += strspn(line, " \t");
        if (*line && *line != '#' && efc_table_add(&seen, efc_hash_string(line), l.at.line) == l.at.line)
            read_line(&l, line);
    }
    if (!failure && !seen.count)
        efc_report(reading->diags, EFC_WARNING, (efc_location){.file = file}, "this list names no variant");
    efc_table_free(&seen);
    efc_buf_free(&text);
}
