#include "hlsl/query.h"

#include "hlsl/preprocess.h"

#include <stdlib.h>

/* ---- Mentions ---- */

static bool has_token(efc_sources *sources, efc_source *source, uint32_t atom)
{
    efc_hash key = {source->number, atom};
    uint32_t found = efc_table_get(&sources->mentions, key);
    if (found != EFC_ABSENT)
        return found;
    const efc_tokens *tokens = &efc_source_outline(sources, source)->tokens;
    size_t at = 0;
    while (at < tokens->count && tokens->items[at].atom != atom)
        at++;
    return efc_table_add(&sources->mentions, key, at < tokens->count);
}

/* Adds the files that `source` may include. A macro's value counts too, in case #include uses it. */
static void add_includes(efc_sources *sources, efc_source *source, efc_trail *reached)
{
    efc_arena scratch = {0};
    const efc_outline *outline = efc_source_outline(sources, source);
    for (size_t i = 0; i < outline->pieces.count; i++) {
        efc_piece piece = outline->pieces.items[i];
        if (piece.kind == EFC_PIECE_DEFINE && piece.tokens.at < piece.tokens.end)
            piece.tokens.at++;
        else if (piece.kind != EFC_PIECE_INCLUDE)
            continue;
        bool angled;
        const char *name = efc_header_name(&sources->atoms, &scratch, piece.tokens, &angled);
        if (!name)
            continue;
        efc_source *found = efc_sources_include(sources, source, name, angled)->found;
        if (!found && !angled)
            found = efc_sources_include(sources, reached->files.items[0], name, angled)->found;
        if (found)
            efc_trail_add_file(reached, found);
    }
    efc_arena_free(&scratch);
}

bool efc_sources_mention(efc_sources *sources, const char *path, const char *name)
{
    uint32_t atom = efc_atoms_intern(&sources->atoms, efc_str_of(name));
    efc_trail reached = {0};
    efc_trail_add_file(&reached, efc_sources_open(sources, path));
    size_t at = 0;
    while (at < reached.files.count && !has_token(sources, reached.files.items[at], atom))
        add_includes(sources, reached.files.items[at++], &reached);
    bool found = at < reached.files.count;
    efc_trail_free(&reached);
    return found;
}

/* ---- Conditions ---- */

typedef struct solver {
    efc_preprocessor *pp;
    efc_token_span tokens;
    efc_diags *diags;
    bool failed;
} solver;

static uint32_t evaluate(void *user, const efc_choice *choice, efc_box *box)
{
    solver *s = user;
    bool holds;
    const efc_preprocessed *result = efc_preprocess_condition(s->pp, s->tokens, choice, &holds);
    for (size_t i = 0; i < result->consultations.count; i++)
        box->members[result->consultations.items[i].axis] &= result->consultations.items[i].members;
    for (size_t i = 0; i < result->diags.count; i++)
        efc_diags_add(s->diags, &result->diags.items[i]);
    s->failed = result->failed;
    return s->failed ? EFC_ABSENT : holds;
}

bool efc_condition_solve(efc_sources *sources, const efc_condition *condition, efc_diagram *diagram,
                         efc_ref within, efc_ref *holds, efc_diags *diags)
{
    efc_environment environment = {.axes = *condition->axes, .at = condition->at};
    if (condition->defines)
        environment.defines = *condition->defines;
    efc_tokens tokens = {0};
    efc_tokenise(&sources->atoms, efc_str_of(condition->text), &tokens);
    solver s = {efc_preprocessor_create(sources, &environment),
                {tokens.items, tokens.count ? tokens.items + tokens.count : NULL},
                diags,
                false};

    /* An empty set still has the condition's syntax checked. */
    efc_box box = efc_box_whole();
    *holds = 0;
    bool solved = within ? efc_diagram_learn(diagram, within, evaluate, &s, holds)
                         : evaluate(&s, &(efc_choice){0}, &box) != EFC_ABSENT;
    if (!solved && !s.failed)
        efc_report(diags, EFC_ERROR, condition->at,
                   "the condition '%s' passes the limit of %d cases; split it into simpler ones",
                   condition->text, EFC_LEARN_LIMIT);
    efc_preprocessor_free(s.pp);
    free(tokens.items);
    return solved;
}
