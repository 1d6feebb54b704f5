/* The last step from the typed tree to what glslang gets right. It needs the finished layouts. */
#pragma once

#include "frontend/expr.h"

/* `e` itself if its top node can be written as it is; else the same value in simpler terms, which
 * may need rewriting in turn. */
hl_expr *hl_rewrite(hl_unit *u, hl_expr *e);

/* Gives each uniform that the program writes to a copy, before anything else runs. */
hl_stmt *hl_copy_written_uniforms(hl_unit *u);
