/* The options of `render` that give the object values: --keywords, --set and --texture. */
#pragma once

#include "cli/render_scene.h"

/* Numbers with commas between them, in the arena. False if the text is anything else. */
bool efc_parse_numbers(efc_arena *arena, const char *text, double **numbers, uint32_t *count);
/* Checks their form alone. False after a usage error. */
bool efc_values_check_usage(efc_args *args);
/* Checks them against the effect, and sets them on the scene's object. */
bool efc_values_apply(efc_scene *scene);
