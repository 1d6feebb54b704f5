/* The preprocessor's life, its table of macros and keywords, and its diagnostics. */
#include "hlsl/state.h"

#include <stdlib.h>

enum { MOST_DIAGS = 100 };

/* ---- The macros that a run starts with ---- */

static efc_macro *parse_define(efc_preprocessor *pp, efc_define define)
{
    efc_tokens tokens = {0};
    const char *fault = "its comment is never closed";
    efc_macro *macro = NULL;
    const char *text = efc_arena_printf(&pp->arena, "%s %s", define.name, define.value);
    if (efc_tokenise(pp->atoms, efc_str_of(text), &tokens) == EFC_ABSENT)
        macro = efc_macro_parse(
            &pp->arena, (efc_token_span){tokens.items, tokens.count ? tokens.items + tokens.count : NULL},
            &fault);
    free(tokens.items);
    if (macro)
        pp->environment_leaky |= !macro->is_balanced;
    else
        pp->environment_fault = efc_arena_printf(&pp->arena, "cannot define '%s': %s", define.name, fault);
    return macro;
}

static efc_binding *initial_binding(efc_preprocessor *pp, efc_table *indices, uint32_t atom)
{
    uint32_t index = efc_table_add(indices, (efc_hash){atom, 0}, (uint32_t)pp->initial.count);
    if (index == pp->initial.count)
        EFC_ARENA_PUSH(&pp->arena, pp->initial, (efc_named_binding){.atom = atom});
    return &pp->initial.items[index].binding;
}

static efc_macro *add_define(efc_preprocessor *pp, efc_table *indices, efc_define define)
{
    efc_macro *macro = parse_define(pp, define);
    if (macro)
        initial_binding(pp, indices, macro->name)->macro = macro;
    return macro;
}

static bool is_plain_number(const efc_preprocessor *pp, const efc_macro *macro)
{
    if (!macro)
        return true;
    if (macro->is_function || macro->body.end - macro->body.at != 1)
        return false;
    const char *text = efc_atom_text(pp->atoms, macro->body.at->atom);
    return !text[strspn(text, "0123456789")];
}

static void finish_keyword(const efc_preprocessor *pp, efc_keyword *keyword, const efc_macro *fallback)
{
    keyword->is_plain_number =
        keyword->below ? keyword->below->is_plain_number : is_plain_number(pp, fallback);
    for (uint32_t m = 0; m < keyword->member_count; m++) {
        keyword->defining |= (uint64_t)(keyword->macros[m] != NULL) << m;
        keyword->is_plain_number &= is_plain_number(pp, keyword->macros[m]);
        for (uint32_t other = 0; other < keyword->member_count; other++)
            keyword->alike[m] |= (uint64_t)efc_macro_same(keyword->macros[m], keyword->macros[other])
                                 << other;
    }
}

static efc_keyword *keyword_of_axis(efc_preprocessor *pp, efc_binding *binding, uint32_t axis)
{
    if (binding->keyword && binding->keyword->axis == axis)
        return (efc_keyword *)binding->keyword;
    uint32_t count = (uint32_t)pp->environment.axes.items[axis].members.count;
    efc_keyword *keyword = EFC_NEW(&pp->arena, efc_keyword, 1);
    *keyword = (efc_keyword){
        .axis = axis,
        .member_count = count,
        .macros = EFC_NEW(&pp->arena, efc_macro *, count),
        .alike = EFC_NEW(&pp->arena, uint64_t, count),
        .below = binding->keyword,
    };
    binding->keyword = keyword;
    return keyword;
}

static void add_axis(efc_preprocessor *pp, efc_table *indices, uint32_t axis)
{
    const efc_axis *source = &pp->environment.axes.items[axis];
    for (size_t m = 0; m < source->members.count; m++) {
        const efc_defines *defines = &source->members.items[m].defines;
        for (size_t d = 0; d < defines->count; d++) {
            efc_macro *macro = parse_define(pp, defines->items[d]);
            if (macro)
                keyword_of_axis(pp, initial_binding(pp, indices, macro->name), axis)->macros[m] = macro;
        }
    }
    for (size_t i = 0; i < pp->initial.count; i++) {
        efc_binding *binding = &pp->initial.items[i].binding;
        if (binding->keyword && binding->keyword->axis == axis)
            finish_keyword(pp, keyword_of_axis(pp, binding, axis), binding->macro);
    }
}

efc_preprocessor *efc_preprocessor_create(efc_sources *sources, const efc_environment *environment)
{
    efc_preprocessor *pp = efc_alloc(1, sizeof *pp);
    *pp = (efc_preprocessor){.sources = sources, .atoms = &sources->atoms, .environment = *environment};
    efc_table indices = {0};
    for (uint32_t atom = EFC_ATOM_LINE; atom <= EFC_ATOM_COUNTER; atom++) {
        efc_macro *macro = EFC_NEW(&pp->arena, efc_macro, 1);
        *macro = (efc_macro){.name = atom, .is_computed = true};
        initial_binding(pp, &indices, atom)->macro = macro;
    }
    for (size_t i = 0; i < environment->defines.count; i++)
        add_define(pp, &indices, environment->defines.items[i]);

    /* A file macro's value is a header name that no file can have, which #include recognises. */
    pp->file_macro_atoms = EFC_NEW(&pp->arena, uint32_t, environment->file_macro_count);
    for (size_t i = 0; i < environment->file_macro_count; i++) {
        const char *value = efc_arena_printf(&pp->arena, "\"/?file/%zu/\"", i);
        add_define(pp, &indices, (efc_define){environment->file_macros[i].name, value});
        pp->file_macro_atoms[i] = efc_atoms_intern(pp->atoms, efc_str_of(value));
    }
    for (uint32_t axis = (uint32_t)environment->axes.count; axis-- > 0;)
        add_axis(pp, &indices, axis);
    efc_table_free(&indices);
    return pp;
}

void efc_preprocessor_free(efc_preprocessor *pp)
{
    if (!pp)
        return;
    void *arrays[] = {
        pp->out.tokens.items, pp->out.consultations.items, pp->out.inclusions.items, pp->out.diags.items,
        pp->bound.items,      pp->once_files.items,        pp->frames.items,         pp->contexts.items,
        pp->out.skipped.items};
    for (size_t i = 0; i < EFC_COUNT(arrays); i++)
        free(arrays[i]);
    efc_arena_free(&pp->run_arena);
    efc_arena_free(&pp->arena);
    free(pp);
}

/* ---- A run ---- */

void efc_pp_bind(efc_preprocessor *pp, uint32_t atom, efc_binding binding)
{
    EFC_PUSH(pp->bound, atom);
    pp->atoms->list.items[atom].binding = binding;
}

void efc_pp_begin(efc_preprocessor *pp, const efc_choice *choice)
{
    efc_arena_free(&pp->run_arena);
    efc_preprocessed *out = &pp->out;
    out->tokens.count = out->consultations.count = out->inclusions.count = out->diags.count = 0;
    out->skipped.count = pp->once_files.count = pp->frames.count = pp->work = pp->counter = 0;
    out->failed = out->has_pragmas = out->counted = pp->uncontained = pp->skipping = false;
    out->leaky = pp->environment_leaky;
    pp->choice = choice;
    EFC_PUSH(out->inclusions, (efc_inclusion){0});
    for (size_t i = 0; i < pp->initial.count; i++)
        efc_pp_bind(pp, pp->initial.items[i].atom, pp->initial.items[i].binding);
    if (pp->environment_fault)
        efc_pp_report(pp, EFC_ERROR, &(efc_token){0}, "%s", pp->environment_fault);
}

const efc_preprocessed *efc_pp_end(efc_preprocessor *pp)
{
    while (pp->contexts.count)
        efc_pp_close_list(pp);
    while (pp->bound.count)
        pp->atoms->list.items[pp->bound.items[--pp->bound.count]].binding = (efc_binding){0};
    return &pp->out;
}

bool efc_pp_spend(efc_preprocessor *pp, size_t tokens, const efc_token *at)
{
    pp->work += tokens;
    if (pp->work > EFC_WORK_LIMIT)
        efc_pp_report(pp, EFC_ERROR, at,
                      "includes and macro expansion pass the limit of %d tokens for one stage",
                      EFC_WORK_LIMIT);
    return !pp->out.failed;
}

/* ---- Consulting keywords ---- */

static efc_macro *look_up(efc_preprocessor *pp, uint32_t atom, bool by_value)
{
    efc_binding binding = pp->atoms->list.items[atom].binding;
    for (const efc_keyword *keyword = binding.keyword; keyword; keyword = keyword->below) {
        uint32_t member = pp->choice->member[keyword->axis];
        efc_macro *macro = keyword->macros[member];
        bool moot = pp->skipping && (!by_value || (keyword->is_plain_number && !pp->argument_depth));
        if (!moot) {
            uint64_t members = macro && !by_value ? keyword->defining : keyword->alike[member];
            uint32_t position = pp->uncontained ? EFC_ABSENT : (uint32_t)pp->out.tokens.count;
            EFC_PUSH(pp->out.consultations, (efc_consultation){keyword->axis, members, position});
        }
        if (macro)
            return macro;
    }
    return binding.macro;
}

efc_macro *efc_pp_macro(efc_preprocessor *pp, uint32_t atom)
{
    return look_up(pp, atom, true);
}

bool efc_pp_is_defined(efc_preprocessor *pp, uint32_t atom)
{
    return look_up(pp, atom, false) != NULL;
}

/* ---- Diagnostics ---- */

efc_location efc_preprocessor_locate(const efc_preprocessor *pp, const efc_token *token)
{
    const efc_inclusion *inclusion = &pp->out.inclusions.items[token->inclusion];
    if (!inclusion->source)
        return pp->environment.at;
    efc_location at = efc_source_locate(inclusion->source, token->offset);
    at.line = (uint32_t)(at.line + inclusion->line_shift);
    at.file = inclusion->name ? inclusion->name : at.file;
    return at;
}

efc_diag efc_preprocessor_diag(efc_preprocessor *pp, efc_severity severity, const efc_token *token,
                               const char *text)
{
    enum { LONGEST_CHAIN = 16 };
    efc_diag diag = {.severity = severity, .at = efc_preprocessor_locate(pp, token), .text = text};
    const efc_inclusion *inclusion = &pp->out.inclusions.items[token->inclusion];
    if (inclusion->source) {
        efc_str line =
            efc_source_line(inclusion->source, efc_source_locate(inclusion->source, token->offset).line);
        diag.source_line = efc_arena_copy(&pp->run_arena, line.data, line.size);
    }
    efc_location *chain = EFC_NEW(&pp->run_arena, efc_location, LONGEST_CHAIN);
    for (; inclusion->parent && diag.include_depth < LONGEST_CHAIN;
         inclusion = &pp->out.inclusions.items[inclusion->parent]) {
        efc_token directive = {.offset = inclusion->parent_offset, .inclusion = inclusion->parent};
        chain[diag.include_depth] = efc_preprocessor_locate(pp, &directive);
        chain[diag.include_depth++].column = 0;
    }
    diag.included_from = chain;
    return diag;
}

void efc_pp_report(efc_preprocessor *pp, efc_severity severity, const efc_token *at, const char *format, ...)
{
    if (pp->out.failed || (severity != EFC_ERROR && pp->out.diags.count >= MOST_DIAGS))
        return;
    va_list args;
    va_start(args, format);
    EFC_PUSH(pp->out.diags,
             efc_preprocessor_diag(pp, severity, at, efc_arena_vprintf(&pp->run_arena, format, args)));
    va_end(args);
    pp->out.failed = severity == EFC_ERROR;
}
