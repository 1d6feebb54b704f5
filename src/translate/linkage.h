/* Slots and conventions, patched into SPIR-V. */
#pragma once

#include "translate/job.h"

/* Finds the job's variables, and gives each varying its location, width and interpolation. */
void efc_link_variables(efc_translate_job *job, efc_ir *ir);
/* Gives an input or output at least so many components. Returns the variable that has them. */
efc_inst *efc_widen_variable(efc_ir *ir, efc_inst *variable, uint32_t components);
/* Gives each resource the target's set and binding, or none. Only SPIR-V keeps push constants. */
void efc_link_bindings(efc_lowering *lowering);
/* Negates the position's y. The front end only ever stores the position whole. */
void efc_flip_position(efc_ir *ir);
/* Any pass may be drawn as points, whose size is undefined unless the vertex stage writes it. */
void efc_default_point_size(efc_ir *ir);
/* OpenGL's instance number counts from 0 by itself. */
void efc_zero_base_instance(efc_ir *ir);
