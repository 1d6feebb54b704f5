/* A JSON file as people save it, parsed by cJSON, in which every value knows its line and column. */
#pragma once

#include "base/diag.h"

#include <cjson/cJSON.h>

/* What the files of one project share while they are read. */
typedef struct efc_reading {
    efc_arena *arena; /* holds all that is taken from them */
    efc_diags *diags;
    efc_table existing;  /* paths that were found on disk as written */
    efc_strings missing; /* paths that were looked for in vain */
} efc_reading;

typedef struct efc_mark {
    uint32_t offset, line, column;
} efc_mark;

typedef struct efc_document {
    efc_reading *reading;
    const char *file; /* a path, or "<name>" for the built-in effects/name; in the reading's arena */
    cJSON *root;
    bool failed; /* an error was reported in it */

    efc_buf text;
    EFC_VEC(efc_mark) marks; /* of each key and value, in order; a node's valueint is its index */
    unsigned report_count;
} efc_document;

static inline bool efc_is_builtin_path(const char *path)
{
    return path[0] == '<';
}

/* Starts a document and fills its `text`. Returns NULL, or the cause of a failure, unreported. */
const char *efc_document_read(efc_document *doc, efc_reading *reading, const char *file);
/* Parses `text`, unless that is done. It must be one object; comments and trailing commas are allowed. */
bool efc_document_parse(efc_document *doc);
/* Reports the result of efc_document_read if it is a failure, and else parses. */
bool efc_document_finish(efc_document *doc, const char *failure);
/* Reads and finishes. */
bool efc_document_load(efc_document *doc, efc_reading *reading, const char *file);
/* Needed whatever the result. */
void efc_document_free(efc_document *doc);

efc_location efc_document_locate(const efc_document *doc, const cJSON *node);
/* Reports at a value, and returns false. */
bool efc_document_error(efc_document *doc, const cJSON *node, const char *format, ...) EFC_PRINTF(3, 4);
/* Reports at a value's key if it has one, else at the value. */
void efc_document_warn(efc_document *doc, const cJSON *node, const char *format, ...) EFC_PRINTF(3, 4);
