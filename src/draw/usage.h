/* Reads a usage log, cutting its text into strings in place. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct smd_usage {
    const char *effect;
    uint32_t pass;
    char *keywords;
} smd_usage;

/* Finds the next line that names a variant, and moves *text past it. */
bool smd_usage_next(char **text, smd_usage *line);
/* NULL after the last. */
const char *smd_usage_next_keyword(smd_usage *line);
