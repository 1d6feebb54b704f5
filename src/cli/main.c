#include "base/json_write.h"
#include "base/pool.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/print.h"

#include <errno.h>
#include <stdio.h>

const efc_command *const efc_commands[] = {
    &efc_build_command,  &efc_variants_command, &efc_preprocess_command, &efc_inspect_command,
    &efc_dump_command,   &efc_verify_command,   &efc_render_command,     &efc_diff_command,
    &efc_report_command, &efc_header_command,   &efc_embed_command,      &efc_export_command,
    &efc_new_command,    &efc_cache_command,    &efc_manual_command,
};
const size_t efc_command_count = EFC_COUNT(efc_commands);

static void print_overview(FILE *out)
{
    fputs("Usage: effectc COMMAND [ARGUMENTS]\n\nCompiles HLSL shader variants into one "
          "archive.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < EFC_COUNT(efc_commands); i++)
        fprintf(out, "  %-12s%s\n", efc_commands[i]->name, efc_commands[i]->summary);
    fputs("\n'effectc COMMAND --help' lists a command's options; 'effectc --version' gives the version.\n"
          "Exit status: 0 done, 1 the input or the build failed, 2 wrong usage.\n",
          out);
}

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int run_command(const efc_command *command, int count, char **words)
{
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (is_help(words[i])) {
            efc_command_print_help(command);
            return EFC_EXIT_OK;
        }
    }
    efc_args args = {.command = command};
    int status = efc_args_parse(&args, count, words) ? command->run(&args) : EFC_EXIT_USAGE;
    efc_diags_print(&args.diags, EFC_FORMAT_GCC);
    efc_args_free(&args);
    return status;
}

static int dispatch(int count, char **words)
{
    if (count == 0 || is_help(words[0]) || (count == 1 && strcmp(words[0], "help") == 0)) {
        print_overview(count ? stdout : stderr);
        return count ? EFC_EXIT_OK : EFC_EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("effectc " EFC_VERSION);
        return EFC_EXIT_OK;
    }
    if (strcmp(words[0], "help") == 0)
        return dispatch(2, (char *[]){words[1], "--help"});

    const char *names[EFC_COUNT(efc_commands)];
    for (size_t i = 0; i < EFC_COUNT(efc_commands); i++) {
        names[i] = efc_commands[i]->name;
        if (strcmp(words[0], names[i]) == 0)
            return run_command(efc_commands[i], count - 1, words + 1);
    }
    const char *nearest = efc_text_nearest(words[0], names, EFC_COUNT(names));
    fprintf(stderr, "effectc: error: unknown command '%s'", words[0]);
    if (nearest)
        fprintf(stderr, "; did you mean '%s'?", nearest);
    fputs("\nSee 'effectc --help'.\n", stderr);
    return EFC_EXIT_USAGE;
}

int main(int argc, char **argv)
{
    efc_handle_signals();
    efc_json_init();
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "effectc: error: cannot write to standard output: %s\n", strerror(errno));
        return EFC_EXIT_FAILED;
    }
    return status;
}
