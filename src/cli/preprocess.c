#include "build/stage.h"
#include "cli/commands.h"
#include "cli/request.h"
#include "effect/keywords.h"
#include "hlsl/shake.h"

#include <ctype.h>
#include <stdio.h>

typedef struct subject {
    efc_args *args;
    const efc_project *project;
    efc_sources *sources;
    uint32_t pass, stage;
} subject;

static bool is_name(const char *token)
{
    return isalpha((unsigned char)*token) || *token == '_';
}

/* Whether they stay two tokens with no space between. */
static bool may_touch(const char *left, const char *right)
{
    bool is_member = (is_name(left) && strcmp(right, ".") == 0) || (strcmp(left, ".") == 0 && is_name(right));
    return is_member || strchr("()[]{},;", *left) || strchr("()[]{},;", *right);
}

/* Tokens keep their lines, and are spaced so that none join. A comment names each file. */
static void print_tokens(const subject *s, efc_preprocessor *pp, const efc_preprocessed *result,
                         const efc_words *kept)
{
    enum { WIDEST_INDENT = 40 };
    const char *previous = "";
    efc_location last = {0};
    for (size_t i = 0; i < (kept ? kept->count : result->tokens.count); i++) {
        const efc_token *token = &result->tokens.items[kept ? kept->items[i] : i];
        const char *text = efc_atom_text(&s->sources->atoms, token->atom);
        efc_location at = efc_preprocessor_locate(pp, token);
        bool starts_line = at.file != last.file || at.line > last.line || token->kind == EFC_TOKEN_PRAGMA;
        if (at.file != last.file)
            printf("%s// %.*s", i ? "\n" : "", (int)strcspn(at.file, "\r\n"), at.file);
        if (starts_line)
            printf("\n%*s", at.column < WIDEST_INDENT ? (int)at.column - 1 : WIDEST_INDENT, "");
        else if (token->after_space || !may_touch(previous, text))
            putchar(' ');
        previous = text;
        if (token->kind == EFC_TOKEN_PRAGMA)
            printf("#pragma pack_matrix(%s)", text + 1);
        else
            fputs(text, stdout);
        last = at;
    }
    putchar('\n');
}

static bool choose_variant(const subject *s, const efc_effect *effect, efc_choice *choice)
{
    const efc_pass *pass = &effect->passes[s->pass];
    const char *keywords = efc_args_value(s->args, "--keywords");
    efc_selection selection = efc_keywords_select(pass, keywords ? keywords : "");
    if (selection.unknown.size)
        return efc_fail(&s->args->diags, effect->file, "pass %u has no keyword '%.*s'", s->pass,
                        EFC_FMT(selection.unknown));
    if (selection.rivals[0].size)
        return efc_fail(&s->args->diags, effect->file, "'%.*s' and '%.*s' are members of one axis",
                        EFC_FMT(selection.rivals[0]), EFC_FMT(selection.rivals[1]));
    for (size_t a = 0; a < pass->axes.count; a++)
        choice->member[a] = selection.pattern.member[a] == EFC_ANY_MEMBER ? 0 : selection.pattern.member[a];
    choice->member[pass->axes.count] = (uint8_t)__builtin_ctz(s->project->target_mask);
    return true;
}

static bool preprocess(const subject *s, const efc_effect *effect)
{
    efc_diags *diags = &s->args->diags;
    efc_choice choice = {0};
    if (s->pass >= effect->description.pass_count || !effect->passes[s->pass].stages[s->stage].path)
        return efc_fail(diags, effect->file, "it has no pass %u with a %s stage", s->pass,
                        smap_stage_name(s->stage));
    if (!choose_variant(s, effect, &choice))
        return false;

    const efc_pass *pass = &effect->passes[s->pass];
    efc_source *source = efc_sources_open(s->sources, pass->stages[s->stage].path);
    efc_preprocessor *pp =
        efc_stage_preprocessor(&s->args->arena, s->sources, s->project, pass, s->stage, NULL);
    const efc_preprocessed *result = efc_preprocess(pp, source, &choice);
    for (size_t i = 0; i < result->diags.count; i++)
        efc_diags_add(diags, &result->diags.items[i]);
    efc_shaker shaker = {0};
    efc_box box = efc_box_whole();
    bool shakes = efc_args_has(s->args, "--shake");
    if (shakes)
        efc_shake(&shaker, &s->sources->atoms, result, efc_stage_entry(pass, s->stage, &choice, &box), &box);
    bool ok = shaker.fault ? efc_fail(diags, source->path, "%s", shaker.fault) : !result->failed;
    if (ok)
        print_tokens(s, pp, result, shakes ? &shaker.kept : NULL);
    efc_shaker_free(&shaker);
    efc_preprocessor_free(pp);
    return ok;
}

static bool load_and_preprocess(subject *s)
{
    s->sources = efc_sources_create(&s->project->include_folders);
    efc_catalog catalog;
    bool ok = efc_catalog_load(&catalog, s->project, s->sources, &s->args->diags);
    if (ok && catalog.effects.count != 1)
        ok = efc_fail(&s->args->diags, s->args->operands.items[0], "name one .effect file");
    ok = ok && preprocess(s, catalog.effects.items);
    efc_catalog_free(&catalog);
    efc_sources_free(s->sources);
    return ok;
}

static int run(efc_args *args)
{
    const char *stages[SMAP_STAGE_COUNT];
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        stages[stage] = smap_stage_name(stage);
    efc_request request;
    efc_project project;
    subject s = {.args = args, .project = &project, .stage = SMAP_STAGE_PS};
    if (!efc_request_from_args(args, &request) || !efc_args_number(args, "--pass", 0, UINT16_MAX, &s.pass) ||
        !efc_args_choice(args, "--stage", stages, SMAP_STAGE_COUNT, &s.stage))
        return EFC_EXIT_USAGE;
    bool ok = efc_project_load(&project, &request, &args->diags) && load_and_preprocess(&s);
    efc_project_free(&project);
    return ok ? EFC_EXIT_OK : EFC_EXIT_FAILED;
}

static const efc_option options[] = {
    {"--pass", "N", "the pass (default 0)"},
    {"--keywords", "A,B", "the variant's keywords (default: none)"},
    {"--stage", "vs|ps|cs", "the stage (default ps)"},
    {"--shake", NULL, "only what the entry point reaches: the program that is compiled"},
    {0},
};

const efc_command efc_preprocess_command = {
    .name = "preprocess",
    .usage = "FILE.effect [--pass N] [--keywords A,B] [--stage vs|ps|cs] [--shake]",
    .summary = "Write one variant's preprocessed HLSL to standard output.",
    .details = "Macros that depend on the target are those of the first target.",
    .options = {options, efc_request_options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
