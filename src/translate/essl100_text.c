/* SPIRV-Cross writes one statement or brace on a line, indented by its depth. */
#include "translate/essl100.h"

#include "translate/polish.h"

#include <stdlib.h>

static const char switch_loop[] = "for (int spvDummy";

static efc_strings split_lines(efc_arena *arena, char *text)
{
    efc_strings lines = {0};
    for (char *end; (end = strchr(text, '\n')) != NULL; text = end + 1) {
        *end = '\0';
        EFC_ARENA_PUSH(arena, lines, text);
    }
    return lines;
}

static int indent_of(const char *line)
{
    return (int)strspn(line, " ");
}

typedef struct writer {
    const efc_counters *counters;
    efc_strings lines;
    efc_buf out;
} writer;

static void write_line(writer *w, const char *line)
{
    for (const char *found; (found = strstr(line, "efcIndex")) != NULL;) {
        char *end;
        size_t index = strtoul(found + strlen("efcIndex"), &end, 10);
        efc_buf_append(&w->out, line, (size_t)(found - line));
        efc_buf_puts(&w->out, w->counters->indices.items[index]);
        line = end;
    }
    const char *depth = strstr(line, "gl_FragDepth =");
    if (depth) {
        efc_buf_printf(&w->out, "%.*sgl_FragDepthEXT", (int)(depth - line), line);
        line = depth + strlen("gl_FragDepth");
    }
    efc_buf_puts(&w->out, line);
    efc_buf_putc(&w->out, '\n');
}

/* The line of the brace that closes the statement that starts at a line. */
static size_t closing_line(const writer *w, size_t start)
{
    size_t at = start + 2;
    while (indent_of(w->lines.items[at]) > indent_of(w->lines.items[start]))
        at++;
    return at;
}

static void write_counter(writer *w, size_t start)
{
    size_t at = start;
    while (!strstr(w->lines.items[at], "efcMark = "))
        at++;
    size_t loop = strtoul(strchr(w->lines.items[at], '=') + 1, NULL, 10);
    efc_buf_printf(&w->out, "%*sfor (int efcLoop%zu = 0; efcLoop%zu < %u; efcLoop%zu++)\n",
                   indent_of(w->lines.items[start]), "", loop, loop, w->counters->loops.items[loop].limit,
                   loop);
}

static bool write_lines(writer *w, size_t start, size_t end, int switch_indent);

static void write_continue(writer *w, int switch_indent)
{
    if (switch_indent < 0)
        efc_buf_puts(&w->out, "continue;\n");
    else
        efc_buf_printf(&w->out, "{ efcContinue%d = true; break; }\n", switch_indent);
}

/* A switch is a loop of one turn here, which would catch a `continue` that is meant for the loop
 * around it. So that sets a flag, which is tested after the switch. Returns whether there was one. */
static bool write_switch(writer *w, size_t start, size_t end, int outer_indent)
{
    int indent = indent_of(w->lines.items[start]);
    writer body = {w->counters, w->lines, {0}};
    bool continues = write_lines(&body, start + 1, end, indent);
    if (continues)
        efc_buf_printf(&w->out, "%*s{ bool efcContinue%d = false;\n", indent, "", indent);
    efc_buf_printf(&w->out, "%*sfor (int efcOnce = 0; efcOnce < 1; efcOnce++)\n%s", indent, "",
                   body.out.data);
    efc_buf_free(&body.out);
    if (continues) {
        efc_buf_printf(&w->out, "%*sif (efcContinue%d) ", indent, "", indent);
        write_continue(w, outer_indent);
        efc_buf_printf(&w->out, "%*s}\n", indent, "");
    }
    return continues;
}

/* `switch_indent` is that of the switch directly around these lines, or -1. Returns whether they
 * continue a loop around them. */
static bool write_lines(writer *w, size_t start, size_t end, int switch_indent)
{
    bool continues = false;
    for (size_t at = start; at < end; at++) {
        const char *line = w->lines.items[at], *statement = line + indent_of(line);
        bool loops = strcmp(statement, "for (;;)") == 0;
        if (loops || efc_starts_with(statement, switch_loop)) {
            size_t last = closing_line(w, at);
            if (loops) {
                write_counter(w, at);
                write_lines(w, at + 1, last + 1, -1);
            } else if (write_switch(w, at, last + 1, switch_indent)) {
                continues = true;
            }
            at = last;
        } else if (strcmp(statement, "continue;") == 0) {
            efc_buf_append(&w->out, line, (size_t)indent_of(line));
            write_continue(w, switch_indent);
            continues = true;
        } else if (!strstr(line, "efcMark") && !efc_starts_with(line, "int efcIndex")) {
            write_line(w, line);
        }
    }
    return continues;
}

char *efc_essl100_text(efc_arena *arena, const efc_counters *counters, char *text)
{
    writer w = {counters, split_lines(arena, text), {0}};
    write_lines(&w, 0, w.lines.count, -1);
    return efc_keep_text(arena, &w.out);
}
