/* What can be told about control flow without running it. */
#pragma once

#include "frontend/expr.h"

/* Whether control can reach the end of the list. */
bool hl_falls_through(const hl_stmt *list);

/* Makes `loop` stop after `limit` rounds, as [unroll(limit)] asks, and returns what replaces it.
 * `start` is its first clause's last statement, or NULL. */
hl_stmt *hl_limit_loop(hl_unit *u, hl_stmt *loop, const hl_stmt *start, uint32_t limit);
