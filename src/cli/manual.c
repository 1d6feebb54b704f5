/* The man page and the shell completions, made from the tables that --help prints. */
#include "cli/commands.h"
#include "shadermap/shadermap.h"

#include <stdio.h>

/* What may follow an option, or a command. */
typedef enum value_kind { VALUE_NONE, VALUE_TEXT, VALUE_FILE, VALUE_FOLDER, VALUE_WORDS } value_kind;

typedef struct completion {
    value_kind kind;
    const char *words; /* separated by spaces */
} completion;

static const char *target_words(efc_arena *arena)
{
    const char *words = smap_target_name(0);
    for (int target = 1; target < SMAP_TARGET_COUNT; target++)
        words = efc_arena_printf(arena, "%s %s", words, smap_target_name((smap_target)target));
    return words;
}

/* Help writes a choice as "one|two", and anything else in capitals. */
static completion complete_placeholder(efc_arena *arena, const char *text)
{
    if (!text)
        return (completion){VALUE_NONE, ""};
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-|");
    if (memchr(text, '|', length)) {
        char *words = efc_arena_copy(arena, text, length);
        for (char *bar = words; (bar = strchr(bar, '|')) != NULL;)
            *bar = ' ';
        return (completion){VALUE_WORDS, words};
    }
    if (efc_starts_with(text, "DIR"))
        return (completion){VALUE_FOLDER, ""};
    return (completion){
        strstr(text, "FILE") || strstr(text, "MAP") || strstr(text, "PATH") ? VALUE_FILE : VALUE_TEXT, ""};
}

static completion complete_option(efc_arena *arena, const efc_option *option)
{
    if (strcmp(option->name, "--target") == 0)
        return (completion){VALUE_WORDS, target_words(arena)};
    return complete_placeholder(arena, option->value);
}

static completion complete_operand(efc_arena *arena, const efc_command *command)
{
    completion operand = complete_placeholder(arena, command->usage);
    return operand.kind == VALUE_WORDS ? operand : (completion){VALUE_FILE, ""};
}

/* Prints text with a backslash before each of `special`, and `apostrophe` in place of that. */
static void put_escaped(const char *text, const char *special, const char *apostrophe)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs(apostrophe, stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

/* ---- man ---- */

/* Indented lines are examples, and keep their breaks. */
static void put_roff(efc_arena *arena, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        fputs(length == 0 ? ".PP" : *text == '.' ? "\\&" : "", stdout);
        for (const char *at = efc_arena_copy(arena, text, length); *at; at++)
            fputs(*at == '\\'   ? "\\e"
                  : *at == '-'  ? "\\-"
                  : *at == '\'' ? "\\(aq"
                                : (char[]){*at, 0},
                  stdout);
        putchar('\n');
        text += length + (text[length] == '\n');
    }
}

static void put_man_item(efc_arena *arena, const efc_option *item)
{
    fputs(".TP\n.B\n", stdout);
    put_roff(arena, item->value ? efc_arena_printf(arena, "%s %s", item->name, item->value) : item->name);
    put_roff(arena, item->help);
}

static void put_man(efc_arena *arena)
{
    puts(".TH EFFECTC 1 \"\" \"effectc " EFC_VERSION "\"\n"
         ".SH NAME\neffectc \\- compile HLSL shader variants into one archive\n"
         ".SH SYNOPSIS\n.B effectc\n.I command\n.RI [ arguments ]\n"
         ".SH COMMANDS");
    for (size_t c = 0; c < efc_command_count; c++) {
        const efc_command *command = efc_commands[c];
        puts(".SS");
        put_roff(arena, efc_arena_printf(arena, "effectc %s %s\n%s", command->name, command->usage,
                                         command->summary));
        if (command->details)
            put_roff(arena, efc_arena_printf(arena, "\n%s", command->details));
        const efc_option *option;
        for (size_t i = 0; (option = efc_command_option(command, i)) != NULL; i++)
            put_man_item(arena, option);
    }
    puts(
        ".SH EXIT STATUS\n0 when done, 1 if the input or the build failed, 2 for wrong usage.\n"
        ".SH SEE ALSO\nThe manual in\n.IR share/doc/effectc ,\nunder the prefix where effectc is installed.");
}

/* ---- bash ---- */

static void put_bash_case(const char *pattern, completion value)
{
    static const char *const actions[] = {[VALUE_TEXT] = "-W ''", [VALUE_FILE] = "-f", [VALUE_FOLDER] = "-d"};
    if (value.kind == VALUE_WORDS)
        printf("    %s) offer=(-W '%s') ;;\n", pattern, value.words);
    else if (value.kind != VALUE_NONE)
        printf("    %s) offer=(%s) ;;\n", pattern, actions[value.kind]);
}

static void put_bash(efc_arena *arena)
{
    puts("_effectc() {\n    local offer\n"
         "    # The command, the word before the cursor, and the word at it.\n"
         "    case $COMP_CWORD:${COMP_WORDS[1]}:$3:$2 in");
    fputs("    1:*) offer=(-W '--help --version", stdout);
    for (size_t c = 0; c < efc_command_count; c++)
        printf(" %s", efc_commands[c]->name);
    puts("') ;;");
    for (size_t c = 0; c < efc_command_count; c++) {
        const efc_command *command = efc_commands[c];
        const char *names = "--help";
        const efc_option *option;
        for (size_t i = 0; (option = efc_command_option(command, i)) != NULL; i++) {
            names = efc_arena_printf(arena, "%s %s", names, option->name);
            put_bash_case(efc_arena_printf(arena, "*:%s:%s:*", command->name, option->name),
                          complete_option(arena, option));
        }
        put_bash_case(efc_arena_printf(arena, "*:%s:*:-*", command->name), (completion){VALUE_WORDS, names});
        put_bash_case(efc_arena_printf(arena, "*:%s:*", command->name), complete_operand(arena, command));
    }
    puts("    *) return ;;\n    esac\n"
         "    [[ ${offer[0]} == -W ]] || compopt -o filenames 2>/dev/null\n"
         "    mapfile -t COMPREPLY < <(compgen \"${offer[@]}\" -- \"$2\")\n}\n"
         "complete -F _effectc effectc");
}

/* ---- zsh ---- */

static void put_zsh_action(completion value)
{
    static const char *const actions[] = {
        [VALUE_TEXT] = " ", [VALUE_FILE] = "_files", [VALUE_FOLDER] = "_files -/"};
    if (value.kind == VALUE_WORDS)
        printf(":value:(%s)", value.words);
    else if (value.kind != VALUE_NONE)
        printf(":value:%s", actions[value.kind]);
}

static void put_zsh(efc_arena *arena)
{
    puts("#compdef effectc\n\nlocal -a actions=(");
    for (size_t c = 0; c < efc_command_count; c++) {
        printf("    '%s:", efc_commands[c]->name);
        put_escaped(efc_commands[c]->summary, "", "'\\''");
        puts("'");
    }
    puts(")\nif ((CURRENT == 2)); then\n    _describe command actions\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    for (size_t c = 0; c < efc_command_count; c++) {
        printf("%s)\n    _arguments -S --help \\\n", efc_commands[c]->name);
        const efc_option *option;
        for (size_t i = 0; (option = efc_command_option(efc_commands[c], i)) != NULL; i++) {
            const char *joint = option->name[1] == '-' ? "=" : "+";
            printf("        '*%s%s[", option->name, option->value ? joint : "");
            put_escaped(option->help, "[]:\\", "'\\''");
            putchar(']');
            put_zsh_action(complete_option(arena, option));
            puts("' \\");
        }
        fputs("        '*", stdout);
        put_zsh_action(complete_operand(arena, efc_commands[c]));
        puts("' ;;");
    }
    puts("esac");
}

/* ---- fish ---- */

static void put_fish_line(const char *condition, const char *subject, const char *help)
{
    printf("complete -c effectc -n '%s' %s -d '", condition, subject);
    put_escaped(help, "\\", "\\'");
    puts("'");
}

static const char *fish_option(efc_arena *arena, const efc_option *option)
{
    static const char *const actions[] = {[VALUE_NONE] = "",
                                          [VALUE_TEXT] = " -x",
                                          [VALUE_FILE] = " -r -F",
                                          [VALUE_FOLDER] = " -x -a '(__fish_complete_directories)'"};
    completion value = complete_option(arena, option);
    bool is_long = option->name[1] == '-';
    const char *style = is_long ? "-l" : strlen(option->name) == 2 ? "-s" : "-o";
    return efc_arena_printf(arena, "%s %s%s", style, option->name + 1 + is_long,
                            value.kind == VALUE_WORDS ? efc_arena_printf(arena, " -x -a '%s'", value.words)
                                                      : actions[value.kind]);
}

static void put_fish(efc_arena *arena)
{
    for (size_t c = 0; c < efc_command_count; c++) {
        const efc_command *command = efc_commands[c];
        const char *after = efc_arena_printf(arena, "contains -- %s (commandline -opc)[2]", command->name);
        put_fish_line("__fish_use_subcommand", efc_arena_printf(arena, "-f -a %s", command->name),
                      command->summary);
        completion operand = complete_operand(arena, command);
        if (operand.kind == VALUE_WORDS)
            put_fish_line(after, efc_arena_printf(arena, "-f -a '%s'", operand.words), "");
        const efc_option *option;
        for (size_t i = 0; (option = efc_command_option(command, i)) != NULL; i++)
            put_fish_line(after, fish_option(arena, option), option->help);
    }
}

static int run(efc_args *args)
{
    static const struct {
        const char *name;
        void (*put)(efc_arena *arena);
    } forms[] = {{"man", put_man}, {"bash", put_bash}, {"zsh", put_zsh}, {"fish", put_fish}};
    for (size_t i = 0; i < EFC_COUNT(forms); i++) {
        if (strcmp(args->operands.items[0], forms[i].name) == 0) {
            forms[i].put(&args->arena);
            return EFC_EXIT_OK;
        }
    }
    return efc_usage_error(args, "expected %s, not '%s'", args->command->usage, args->operands.items[0]);
}

const efc_command efc_manual_command = {
    .name = "manual",
    .usage = "man|bash|zsh|fish",
    .summary = "Print the man page, or a shell's completions.",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
