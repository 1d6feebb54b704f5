/* One self-contained HTML page on an archive: what each effect and keyword costs, and the code. */
#pragma once

#include "build/build.h"
#include "pack/unpack.h"

typedef struct efc_report_options {
    const char *subject;    /* for the heading */
    const efc_build *build; /* that made the archive, for its times; or NULL */
    uint32_t code_mask;     /* a bit for each target whose code is included */
} efc_report_options;

/* Appends the page. Returns false if the archive turns out to be damaged. */
bool efc_report_page(efc_archive *archive, const efc_report_options *options, efc_buf *page);
