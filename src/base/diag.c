#include "base/diag.h"

static efc_hash identity(const efc_diag *diag)
{
    efc_buf key = {0};
    efc_write_u32(&key, diag->severity);
    efc_write_string(&key, diag->at.file);
    efc_write_u32(&key, diag->at.line);
    efc_write_u32(&key, diag->at.column);
    efc_write_string(&key, diag->text);
    efc_hash hash = efc_hash_of(efc_buf_str(&key));
    efc_buf_free(&key);
    return hash;
}

static efc_diag copy_diag(efc_arena *arena, const efc_diag *diag)
{
    efc_diag copy = *diag;
    copy.at.file = efc_arena_strdup(arena, diag->at.file);
    copy.text = efc_arena_strdup(arena, diag->text);
    copy.source_line = efc_arena_strdup(arena, diag->source_line);
    copy.example = efc_arena_strdup(arena, diag->example);
    efc_location *chain = EFC_NEW(arena, efc_location, diag->include_depth);
    for (uint32_t i = 0; i < diag->include_depth; i++) {
        chain[i] = diag->included_from[i];
        chain[i].file = efc_arena_strdup(arena, chain[i].file);
    }
    copy.included_from = chain;
    return copy;
}

uint32_t efc_diags_add(efc_diags *diags, const efc_diag *diag)
{
    uint32_t index = efc_table_add(&diags->by_identity, identity(diag), (uint32_t)diags->list.count);
    if (index < diags->list.count) {
        diags->list.items[index].variant_count += diag->variant_count;
        return index;
    }
    EFC_ARENA_PUSH(&diags->arena, diags->list, copy_diag(&diags->arena, diag));
    diags->error_count += diag->severity == EFC_ERROR;
    diags->warning_count += diag->severity == EFC_WARNING;
    return index;
}

static EFC_PRINTF(3, 0) void report(efc_diags *diags, efc_diag diag, const char *format, va_list args)
{
    efc_arena scratch = {0};
    diag.text = efc_arena_vprintf(&scratch, format, args);
    efc_diags_add(diags, &diag);
    efc_arena_free(&scratch);
}

void efc_report(efc_diags *diags, efc_severity severity, efc_location at, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(diags, (efc_diag){.severity = severity, .at = at}, format, args);
    va_end(args);
}

bool efc_fail(efc_diags *diags, const char *file, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(diags, (efc_diag){.severity = EFC_ERROR, .at.file = file}, format, args);
    va_end(args);
    return false;
}

void efc_diags_free(efc_diags *diags)
{
    efc_arena_free(&diags->arena);
    efc_table_free(&diags->by_identity);
    *diags = (efc_diags){0};
}
