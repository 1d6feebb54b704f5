/* SPIRV-Cross, and the finishing of its text. */
#pragma once

#include "translate/job.h"

/* The Metal Shading Language version that the text is written for. */
enum { EFC_MSL_MAJOR = 2, EFC_MSL_MINOR = 2 };

/* The lowered module as the target's text, in the scratch arena, or NULL after an error. Its
 * temporaries have stable names, and its floats no more digits than they need. */
char *efc_cross_compile(efc_lowering *lowering);
