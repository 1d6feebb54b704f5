/* The flags of the commands that read a project. */
#pragma once

#include "cli/args.h"
#include "effect/project.h"

extern const efc_option efc_request_options[];

/* The operands are the paths, and -o is the output. It points into `args`. False after a usage
 * error, as when there is neither a path nor a project file. */
bool efc_request_from_args(efc_args *args, efc_request *request);
