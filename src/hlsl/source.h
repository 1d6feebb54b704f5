/* A build's shader files and the search for includes. A file is read once, so what is hashed is
 * what is compiled, even if it is edited meanwhile. */
#pragma once

#include "base/path.h"
#include "hlsl/outline.h"
#include "hlsl/query.h"

typedef struct efc_source {
    uint32_t number;
    const char *path;  /* "<name>" for a built-in file */
    const char *fault; /* why it could not be read, or NULL */
    bool is_builtin;
    efc_str text;
    efc_hash content;
    uint32_t file_number; /* equal for links to one file */
    /* Made on first use. */
    bool has_outline;
    efc_outline outline;
    efc_words line_starts;
} efc_source;

/* One search for an included file, and its outcome. */
typedef struct efc_include {
    uint32_t number;
    efc_source *from;
    const char *name;
    bool angled;
    efc_path_match match;
    efc_source *found; /* NULL unless one file matched */
} efc_include;

struct efc_sources {
    efc_arena arena;
    efc_atoms atoms;
    const efc_strings *include_folders;
    EFC_VEC(efc_source *) files;
    EFC_VEC(efc_include *) includes;
    efc_strings absent; /* paths where a file would have changed a search */
    efc_table by_path, by_place, by_inode, by_search, mentions;
};

/* Never NULL: a file that cannot be read has a fault. "<name>" is a built-in header. */
efc_source *efc_sources_open(efc_sources *sources, const char *path);
/* Looks beside `from` (unless the name is angled), in the include folders, then among the built-in
 * headers; and then in the same folders for a name that differs only in letter case. */
const efc_include *efc_sources_include(efc_sources *sources, efc_source *from, const char *name, bool angled);
const efc_outline *efc_source_outline(efc_sources *sources, efc_source *source);

/* The header name that the tokens spell, in the arena; NULL if they spell none. */
const char *efc_header_name(const efc_atoms *atoms, efc_arena *arena, efc_token_span tokens, bool *angled);

efc_location efc_source_locate(efc_source *source, uint32_t offset);
/* The text of a line, which efc_source_locate gave, without its end. */
efc_str efc_source_line(const efc_source *source, uint32_t line);
