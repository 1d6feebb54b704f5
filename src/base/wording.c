#include "base/wording.h"

void efc_put_line(efc_buf *out, const char *format, ...)
{
    efc_arena arena = {0};
    va_list values;
    va_start(values, format);
    char *text = efc_arena_vprintf(&arena, format, values);
    va_end(values);
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7F)
            *c = '?';
    efc_buf_puts(out, text);
    efc_buf_putc(out, '\n');
    efc_arena_free(&arena);
}
