/* Changes to SPIRV-Cross's text that keep its meaning. */
#pragma once

#include "base/bytes.h"

/* A copy in which the temporary "_12" is named after numbers[12], and each float literal is the
 * shortest one of its value. */
char *efc_polish_text(efc_arena *arena, const char *text, const uint32_t *numbers, size_t number_count);
/* ESSL 300 as GLSL 330: another version, and no precision qualifiers. */
char *efc_essl_to_glsl(efc_arena *arena, const char *text);
/* Moves a buffer's text into the arena. */
char *efc_keep_text(efc_arena *arena, efc_buf *text);
