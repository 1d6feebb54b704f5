#include "cli/args.h"

#include "base/text.h"
#include "shadermap/shadermap.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

int efc_usage_error(const efc_args *args, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fprintf(stderr, "effectc %s: error: ", args->command->name);
    vfprintf(stderr, format, values);
    fprintf(stderr, "\nSee 'effectc %s --help'.\n", args->command->name);
    va_end(values);
    return EFC_EXIT_USAGE;
}

const efc_option *efc_command_option(const efc_command *command, size_t index)
{
    for (size_t t = 0; t < EFC_COUNT(command->options); t++)
        for (const efc_option *option = command->options[t]; option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

/* Finds the option that a word gives, and the value joined to it, if any. */
static efc_argument match(const efc_command *command, const char *word)
{
    const efc_option *option;
    for (size_t i = 0; (option = efc_command_option(command, i)) != NULL; i++) {
        if (!efc_starts_with(word, option->name))
            continue;
        const char *rest = word + strlen(option->name);
        if (!*rest)
            return (efc_argument){option, NULL};
        bool is_long = option->name[1] == '-';
        if (option->value && (!is_long || *rest == '='))
            return (efc_argument){option, rest + is_long};
    }
    return (efc_argument){0};
}

/* What other tools call some of the short options. */
static const char *respell(efc_arena *arena, const char *word)
{
    static const char *const others[][2] = {{"--output", "-o"}, {"--jobs", "-j"}, {"-q", "--quiet"}};
    for (size_t i = 0; i < EFC_COUNT(others); i++) {
        const char *rest = efc_starts_with(word, others[i][0]) ? word + strlen(others[i][0]) : NULL;
        if (rest && (!*rest || *rest == '='))
            return efc_arena_printf(arena, "%s%s", others[i][1], rest + (*rest == '='));
    }
    return word;
}

static void reject_option(efc_args *args, const char *word)
{
    efc_strings names = {0};
    const efc_option *option;
    for (size_t i = 0; (option = efc_command_option(args->command, i)) != NULL; i++)
        EFC_ARENA_PUSH(&args->arena, names, option->name);
    const char *nearest = word[1] == '-' ? efc_text_nearest(word, names.items, names.count) : NULL;
    if (nearest)
        efc_usage_error(args, "unknown option '%s'; did you mean '%s'?", word, nearest);
    else
        efc_usage_error(args, "unknown option '%s'", word);
}

static bool check_operands(const efc_args *args)
{
    const efc_command *command = args->command;
    if (args->operands.count < command->least_operands)
        efc_usage_error(args, "too few arguments; usage: effectc %s %s", command->name, command->usage);
    else if (args->operands.count > command->most_operands)
        efc_usage_error(args, "unexpected argument '%s'", args->operands.items[command->most_operands]);
    else
        return true;
    return false;
}

bool efc_args_parse(efc_args *args, int count, char **words)
{
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        if (options_ended || word[0] != '-' || !word[1]) {
            EFC_ARENA_PUSH(&args->arena, args->operands, word);
            continue;
        }
        options_ended = strcmp(word, "--") == 0;
        if (options_ended)
            continue;
        efc_argument argument = match(args->command, respell(&args->arena, word));
        if (!argument.option) {
            reject_option(args, word);
            return false;
        }
        if (argument.option->value && !argument.value && i + 1 < count)
            argument.value = words[++i];
        bool may_be_empty =
            argument.option->value && strcmp(argument.option->value, "A,B") == 0; /* a set of names */
        if (argument.option->value && (!argument.value || (!*argument.value && !may_be_empty))) {
            efc_usage_error(args, "%s needs a value: %s", argument.option->name, argument.option->value);
            return false;
        }
        EFC_ARENA_PUSH(&args->arena, args->given, argument);
    }
    return check_operands(args);
}

void efc_args_free(efc_args *args)
{
    efc_arena_free(&args->arena);
    efc_diags_free(&args->diags);
}

void efc_command_print_help(const efc_command *command)
{
    enum { HELP_COLUMN = 28 };
    printf("Usage: effectc %s %s\n\n%s\n", command->name, command->usage, command->summary);
    if (command->details)
        printf("\n%s\n", command->details);
    const efc_option *option;
    for (size_t i = 0; (option = efc_command_option(command, i)) != NULL; i++) {
        if (i == 0)
            puts("\nOptions:");
        int width = printf("  %s %s", option->name, option->value ? option->value : "");
        printf("%*s%s\n", width < HELP_COLUMN - 2 ? HELP_COLUMN - width : 2, "", option->help);
    }
}

static const efc_argument *last_given(const efc_args *args, const char *name)
{
    for (size_t i = args->given.count; i-- > 0;)
        if (strcmp(args->given.items[i].option->name, name) == 0)
            return &args->given.items[i];
    return NULL;
}

bool efc_args_has(const efc_args *args, const char *name)
{
    return last_given(args, name) != NULL;
}

const char *efc_args_value(const efc_args *args, const char *name)
{
    const efc_argument *argument = last_given(args, name);
    return argument ? argument->value : NULL;
}

efc_strings efc_args_values(efc_args *args, const char *name)
{
    efc_strings values = {0};
    for (size_t i = 0; i < args->given.count; i++)
        if (strcmp(args->given.items[i].option->name, name) == 0)
            EFC_ARENA_PUSH(&args->arena, values, args->given.items[i].value);
    return values;
}

efc_strings efc_args_list(efc_args *args, const char *name)
{
    efc_strings values = efc_args_values(args, name), items = {0};
    for (size_t i = 0; i < values.count; i++) {
        for (const char *rest = values.items[i]; *(rest += strspn(rest, ", "));) {
            size_t length = strcspn(rest, ", ");
            EFC_ARENA_PUSH(&args->arena, items, efc_arena_copy(&args->arena, rest, length));
            rest += length;
        }
    }
    return items;
}

bool efc_args_number(const efc_args *args, const char *name, uint32_t least, uint32_t most, uint32_t *out)
{
    const char *value = efc_args_value(args, name);
    if (!value)
        return true;
    char *end;
    unsigned long long number = strtoull(value, &end, 10);
    if (!isdigit((unsigned char)*value) || *end || number < least || number > most) {
        efc_usage_error(args, "%s takes a whole number from %u to %u, not '%s'", name, least, most, value);
        return false;
    }
    *out = (uint32_t)number;
    return true;
}

static bool choose(const efc_args *args, const char *name, const char *value, const char *const *choices,
                   size_t count, uint32_t *out)
{
    for (uint32_t i = 0; i < count; i++) {
        if (strcasecmp(value, choices[i]) == 0) {
            *out = i;
            return true;
        }
    }
    efc_buf known = {0};
    for (size_t i = 0; i < count; i++)
        efc_buf_printf(&known, "%s%s", i ? ", " : "", choices[i]);
    efc_usage_error(args, "%s takes one of %s; not '%s'", name, efc_buf_str(&known).data, value);
    efc_buf_free(&known);
    return false;
}

bool efc_args_choice(const efc_args *args, const char *name, const char *const *choices, size_t count,
                     uint32_t *out)
{
    const char *value = efc_args_value(args, name);
    return !value || choose(args, name, value, choices, count, out);
}

bool efc_args_targets(efc_args *args, uint32_t *mask)
{
    const char *names[SMAP_TARGET_COUNT], *last = efc_args_value(args, "--target");
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        names[target] = smap_target_name((smap_target)target);
    efc_strings listed = efc_args_list(args, "--target");
    if (last && !listed.count)
        EFC_ARENA_PUSH(&args->arena, listed, last);
    for (size_t i = 0; i < listed.count; i++) {
        uint32_t target;
        if (!choose(args, "--target", listed.items[i], names, SMAP_TARGET_COUNT, &target))
            return false;
        *mask = (i ? *mask : 0) | 1U << target;
    }
    return true;
}
