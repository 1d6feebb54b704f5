/* Many similar texts, stored as their distinct lines and as copies of runs of them. The page stays
 * small with no decompressor, and a search tests each distinct line once. */
#pragma once

#include "base/hash.h"

/* Empty when zeroed. The texts are one stream of line numbers, which `steps` rebuilds. */
typedef struct efc_lines {
    efc_buf text;    /* the distinct lines in order of first use, each ended by a newline */
    efc_words steps; /* triples: so many new lines, then from so far back, so many copied ones */
    efc_words ends;  /* where each text ends in the stream */

    efc_words stream;
    efc_table numbers;  /* of lines, by content */
    efc_table last_use; /* in the stream, of a line and of a pair of lines */
} efc_lines;

void efc_lines_add(efc_lines *lines, efc_str text);
void efc_lines_free(efc_lines *lines);
