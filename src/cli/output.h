/* What the commands that read an archive write. */
#pragma once

#include "cli/args.h"
#include "pack/unpack.h"

/* Writes to the file that -o names, unless it has that content already, or else to standard output. */
bool efc_output_write(efc_args *args, efc_str content);
/* Closes the archive, writes the content if nothing has failed, and frees it. Returns the exit status. */
int efc_output_finish(efc_args *args, efc_archive *archive, efc_buf *content);
