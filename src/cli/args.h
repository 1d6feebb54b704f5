/* Table-driven command-line parsing, from which --help is also made. */
#pragma once

#include "base/diag.h"

enum { EFC_EXIT_OK = 0, EFC_EXIT_FAILED = 1, EFC_EXIT_USAGE = 2 };

typedef struct efc_option {
    const char *name;  /* "--target", or "-o"; NULL ends a table */
    const char *value; /* what help calls its value; NULL for a switch */
    const char *help;
} efc_option;

typedef struct efc_argument {
    const efc_option *option;
    const char *value;
} efc_argument;

/* A parsed command line. It accepts "--name=value", "-Ivalue" and "--". */
typedef struct efc_args {
    const struct efc_command *command;
    efc_arena arena; /* freed after the command, which may use it too */
    efc_strings operands;
    EFC_VEC(efc_argument) given;
    efc_diags diags; /* printed after the command */
} efc_args;

typedef struct efc_command {
    const char *name;
    const char *usage;            /* what follows the name */
    const char *summary;          /* one line */
    const char *details;          /* further paragraphs of help, or NULL */
    const efc_option *options[3]; /* tables, some shared between commands */
    size_t least_operands, most_operands;
    int (*run)(efc_args *args); /* returns the exit status */
} efc_command;

/* Parses the words after the command's name. Returns false after a usage error. */
bool efc_args_parse(efc_args *args, int count, char **words);
void efc_args_free(efc_args *args);
void efc_command_print_help(const efc_command *command);

/* The command's options, through all its tables; NULL after the last. */
const efc_option *efc_command_option(const efc_command *command, size_t index);

bool efc_args_has(const efc_args *args, const char *name);
/* The last value given, or NULL. */
const char *efc_args_value(const efc_args *args, const char *name);
/* Every value given, in order. */
efc_strings efc_args_values(efc_args *args, const char *name);
/* The non-empty items of every value given, split at commas. */
efc_strings efc_args_list(efc_args *args, const char *name);

/* These leave *out alone if the option is absent, and return false after a usage error. */
bool efc_args_number(const efc_args *args, const char *name, uint32_t least, uint32_t most, uint32_t *out);
/* The index of the value among `choices`. */
bool efc_args_choice(const efc_args *args, const char *name, const char *const *choices, size_t count,
                     uint32_t *out);
/* A bit for each target that --target lists. */
bool efc_args_targets(efc_args *args, uint32_t *mask);

/* Prints the error and where to find help. Returns EFC_EXIT_USAGE. */
int efc_usage_error(const efc_args *args, const char *format, ...) EFC_PRINTF(2, 3);
