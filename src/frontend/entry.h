/* The generated entry point, which turns a stage's flat inputs and outputs into the user's. */
#pragma once

#include "frontend/unit.h"

/* Finds the user's entry point, builds u->main around it and describes the inputs and outputs. */
void hl_build_entry(hl_unit *u);
