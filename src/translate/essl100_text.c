/* SPIRV-Cross writes one statement or brace on a line. */
#include "translate/essl100.h"

#include "translate/polish.h"

#include <ctype.h>
#include <stdlib.h>

static void write_counter(efc_buf *out, const efc_counters *counters, const char *body)
{
    static const char mark[] = " efcMark = ";
    size_t loop = strtoul(strstr(body, mark) + strlen(mark), NULL, 10);
    efc_buf_printf(out, "for (int efcLoop%zu = 0; efcLoop%zu < %u; efcLoop%zu++)", loop, loop,
                   counters->loops.items[loop].limit, loop);
}

static void write_with_indices(efc_buf *out, const efc_counters *counters, const char *text)
{
    static const char placeholder[] = "efcIndex";
    for (const char *found = strstr(text, placeholder); found; found = strstr(found + 1, placeholder)) {
        if (found[-1] == '_' || isalnum((unsigned char)found[-1]))
            continue; /* part of a user's name */
        char *end;
        size_t index = strtoul(found + strlen(placeholder), &end, 10);
        efc_buf_append(out, text, (size_t)(found - text));
        efc_buf_puts(out, counters->indices.items[index]);
        text = end;
    }
    efc_buf_puts(out, text);
}

static bool is_scaffolding(const char *statement)
{
    return efc_starts_with(statement, "efcMark = ") || efc_starts_with(statement, "int efcMark;") ||
           efc_starts_with(statement, "int efcIndex");
}

char *efc_essl100_text(efc_arena *arena, const efc_counters *counters, char *text)
{
    efc_buf out = {0};
    for (char *end; (end = strchr(text, '\n')) != NULL; text = end + 1) {
        *end = '\0';
        const char *statement = text + strspn(text, " ");
        if (is_scaffolding(statement))
            continue;
        efc_buf_append(&out, text, (size_t)(statement - text));
        if (strcmp(statement, "for (;;)") == 0) {
            write_counter(&out, counters, end + 1);
        } else if (efc_starts_with(statement, "for (int spvDummy")) {
            /* A switch, named after its place. The optimiser lets no `continue` leave one. */
            efc_buf_puts(&out, "for (int efcOnce = 0; efcOnce < 1; efcOnce++)");
        } else if (efc_starts_with(statement, "gl_FragDepth =")) {
            efc_buf_puts(&out, "gl_FragDepthEXT");
            write_with_indices(&out, counters, statement + strlen("gl_FragDepth"));
        } else {
            write_with_indices(&out, counters, statement);
        }
        efc_buf_putc(&out, '\n');
    }
    return efc_keep_text(arena, &out);
}
