#include "spirv/interface.h"

bool efc_note_add(efc_arena *arena, efc_notes *notes, efc_severity severity, uint32_t token,
                  const char *format, ...)
{
    va_list args;
    va_start(args, format);
    EFC_ARENA_PUSH(arena, *notes, (efc_note){severity, token, efc_arena_vprintf(arena, format, args)});
    va_end(args);
    return severity != EFC_ERROR;
}
