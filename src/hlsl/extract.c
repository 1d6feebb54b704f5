#include "hlsl/extract.h"

/* A recipe is how many of the callees' names were wanted, or this. */
enum { IN_FULL = 0 };

static void set_wanted(const efc_extraction *job, size_t count, bool is_wanted)
{
    for (size_t i = 0; i < count; i++)
        job->atoms->list.items[job->callees->names.items[i]].is_wanted = is_wanted;
}

static void want(const efc_extraction *job, uint32_t name)
{
    if (!job->atoms->list.items[name].is_wanted)
        EFC_PUSH(job->callees->names, name);
    job->atoms->list.items[name].is_wanted = true;
}

static const efc_preprocessed *run(const efc_extraction *job, uint32_t recipe, efc_box *box)
{
    const efc_preprocessed *result = recipe == IN_FULL
                                         ? efc_preprocess(job->preprocessor, job->source, job->choice)
                                         : efc_preprocess_wanted(job->preprocessor, job->source, job->choice);
    efc_shake(job->shaker, job->atoms, result, job->entry, box);
    return result;
}

/* Wants all that is called where the shaker looked. */
static void want_callees(const efc_extraction *job, const efc_preprocessed *result)
{
    const efc_token *tokens = result->tokens.items;
    for (size_t d = 0; d < job->shaker->declarations.list.count; d++) {
        const efc_declaration *declaration = &job->shaker->declarations.list.items[d];
        if (!job->shaker->marks[d] && !declaration->initialiser)
            continue;
        for (uint32_t i = declaration->first; i + 1 < declaration->end; i++)
            if (tokens[i + 1].atom == EFC_ATOM_LPAREN && tokens[i].kind == EFC_TOKEN_IDENTIFIER)
                want(job, tokens[i].atom);
    }
}

/* Wants what was skipped but did not stand between two declarations, such as a method. */
static void want_misplaced(const efc_extraction *job, const efc_preprocessed *result)
{
    const efc_declaration *list = job->shaker->declarations.list.items;
    size_t count = job->shaker->declarations.list.count, after = 0;
    for (size_t i = 0; i < result->skipped.count; i++) {
        efc_skipped skipped = result->skipped.items[i];
        while (after < count && list[after].first < skipped.position)
            after++;
        if (after && (list[after - 1].end != skipped.position || list[after - 1].is_cut_short))
            want(job, skipped.name);
    }
}

const efc_preprocessed *efc_extract(const efc_extraction *job, efc_box *box, uint32_t *recipe)
{
    efc_callees *callees = job->callees;
    const efc_preprocessed *result = NULL;
    efc_box narrowed = *box;
    *recipe = callees->counts || job->shaker->keeps_all ? IN_FULL : (uint32_t)callees->names.count;
    set_wanted(job, callees->names.count, true);
    want(job, efc_atoms_intern(job->atoms, efc_str_of(job->entry)));
    if (*recipe != IN_FULL) {
        result = run(job, *recipe, &narrowed);
        want_callees(job, result);
        want_misplaced(job, result);
    }
    if (result && callees->names.count == *recipe && !result->failed && !result->counted &&
        !job->shaker->fault) {
        *box = narrowed;
    } else {
        *recipe = IN_FULL;
        result = run(job, IN_FULL, box);
        want_callees(job, result);
        callees->counts |= result->counted;
    }
    set_wanted(job, callees->names.count, false);
    return result;
}

const efc_preprocessed *efc_extract_again(const efc_extraction *job, uint32_t recipe)
{
    efc_box box = efc_box_whole();
    set_wanted(job, recipe, true);
    const efc_preprocessed *result = run(job, recipe, &box);
    set_wanted(job, recipe, false);
    return result;
}
