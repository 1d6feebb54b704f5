/* Reading files: directives, and the loop that makes a run's output. */
#include "hlsl/state.h"

#include <stdlib.h>

enum { DEEPEST_INCLUDE = 200 };

static efc_frame *top_frame(efc_preprocessor *pp)
{
    return &pp->frames.items[pp->frames.count - 1];
}

static efc_token place_of(efc_preprocessor *pp, const efc_piece *piece)
{
    return (efc_token){.offset = piece->offset, .inclusion = top_frame(pp)->inclusion};
}

/* The directive's tokens, marked as coming from this reading of the file. */
static efc_token_span operands_of(efc_preprocessor *pp, const efc_piece *piece)
{
    size_t count = (size_t)(piece->tokens.end - piece->tokens.at);
    efc_token *tokens = efc_arena_copy(&pp->run_arena, piece->tokens.at, count * sizeof *tokens);
    for (size_t i = 0; i < count; i++)
        tokens[i].inclusion = top_frame(pp)->inclusion;
    return (efc_token_span){tokens, tokens + count};
}

static uint32_t atom_at(const efc_piece *piece, ptrdiff_t index)
{
    return index < piece->tokens.end - piece->tokens.at ? piece->tokens.at[index].atom : EFC_ATOM_NONE;
}

static uint32_t macro_name(efc_preprocessor *pp, const efc_piece *piece, const efc_token *at)
{
    if (piece->tokens.at == piece->tokens.end || piece->tokens.at->kind != EFC_TOKEN_IDENTIFIER)
        efc_pp_report(pp, EFC_ERROR, at, "expected the name of a macro");
    return atom_at(piece, 0);
}

/* ---- Conditionals ---- */

static bool is_taken(efc_preprocessor *pp, const efc_piece *branch)
{
    efc_token at = place_of(pp, branch);
    if (branch->kind == EFC_PIECE_IF || branch->kind == EFC_PIECE_ELIF)
        return efc_pp_evaluate(pp, operands_of(pp, branch), &at);
    if (branch->kind == EFC_PIECE_ELSE || branch->kind == EFC_PIECE_ENDIF)
        return true;
    bool wanted = branch->kind == EFC_PIECE_IFDEF || branch->kind == EFC_PIECE_ELIFDEF;
    return efc_pp_is_defined(pp, macro_name(pp, branch, &at)) == wanted;
}

static void run_if(efc_preprocessor *pp, efc_piece *piece, const efc_token *at)
{
    const efc_piece *pieces = top_frame(pp)->source->outline.pieces.items, *branch = piece;
    pp->uncontained = !piece->contained;
    while (!is_taken(pp, branch) && efc_pp_spend(pp, (size_t)(branch->tokens.end - branch->tokens.at), at))
        branch = &pieces[branch->next_branch];
    top_frame(pp)->next_piece = (uint32_t)(branch - pieces) + 1;
}

/* A taken branch has ended. */
static void run_branch_end(efc_preprocessor *pp, efc_piece *piece, const efc_token *at)
{
    const efc_piece *pieces = top_frame(pp)->source->outline.pieces.items, *branch = piece;
    while (branch->kind != EFC_PIECE_ENDIF && efc_pp_spend(pp, 1, at))
        branch = &pieces[branch->next_branch];
    top_frame(pp)->next_piece = (uint32_t)(branch - pieces) + 1;
}

/* ---- Macros ---- */

static void run_define(efc_preprocessor *pp, efc_piece *piece, const efc_token *at)
{
    const char *fault = NULL;
    if (!piece->macro)
        piece->macro = efc_macro_parse(&pp->sources->arena, piece->tokens, &fault);
    if (!piece->macro) {
        efc_pp_report(pp, EFC_ERROR, at, "%s", fault);
        return;
    }
    uint32_t name = piece->macro->name;
    efc_binding before = pp->atoms->list.items[name].binding;
    if (before.macro && !efc_macro_same(before.macro, piece->macro))
        efc_pp_report(pp, EFC_WARNING, at, "macro '%s' is redefined; this definition wins",
                      efc_atom_text(pp->atoms, name));
    pp->out.leaky |= !piece->macro->is_balanced;
    efc_pp_bind(pp, name, (efc_binding){.macro = piece->macro});
}

static void run_undef(efc_preprocessor *pp, efc_piece *piece, const efc_token *at)
{
    efc_pp_bind(pp, macro_name(pp, piece, at), (efc_binding){0});
}

/* ---- Includes ---- */

static void enter_file(efc_preprocessor *pp, efc_source *source, const efc_token *at)
{
    for (size_t i = 0; i < pp->once_files.count; i++)
        if (pp->once_files.items[i] == source->file_number)
            return;
    if (source->fault)
        efc_pp_report(pp, EFC_ERROR, at, "cannot read '%s': %s", source->path, source->fault);
    if (pp->frames.count >= DEEPEST_INCLUDE)
        efc_pp_report(pp, EFC_ERROR, at,
                      "#include is nested deeper than the limit of %d; do files include each other with no "
                      "guard or #pragma once?",
                      DEEPEST_INCLUDE);

    uint32_t inclusion = (uint32_t)pp->out.inclusions.count;
    EFC_PUSH(pp->out.inclusions,
             (efc_inclusion){.source = source, .parent = at->inclusion, .parent_offset = at->offset});
    EFC_PUSH(pp->frames, (efc_frame){.source = source, .inclusion = inclusion});
    const efc_outline *outline = efc_source_outline(pp->sources, source);
    if (outline->fault)
        efc_pp_report(pp, EFC_ERROR, &(efc_token){.offset = outline->fault_offset, .inclusion = inclusion},
                      "%s", outline->fault);
}

/* As with Microsoft's compilers, a quoted name may also lie beside any file further up the chain. */
static const efc_include *search_chain(efc_preprocessor *pp, const char *name, bool angled)
{
    const efc_include *include;
    size_t frame = pp->frames.count;
    do {
        include = efc_sources_include(pp->sources, pp->frames.items[--frame].source, name, angled);
        if (pp->environment.trail)
            efc_trail_add_include(pp->environment.trail, include);
    } while (frame && !angled && include->match == EFC_PATH_MISSING);
    return include;
}

static void include_by_name(efc_preprocessor *pp, const char *name, bool angled, const efc_token *at)
{
    const efc_include *include = search_chain(pp, name, angled);
    if (include->match == EFC_PATH_MISSING)
        efc_pp_report(pp, EFC_ERROR, at, "cannot find the included file '%s' %s", name,
                      angled ? "in the -I folders or among the built-in headers"
                             : "beside this file or in the -I folders");
    else if (include->match == EFC_PATH_AMBIGUOUS)
        efc_pp_report(pp, EFC_ERROR, at,
                      "no file is named '%s', and several differ from it only in letter case", name);
    else if (include->match == EFC_PATH_OTHER_CASE)
        efc_pp_report(pp, EFC_WARNING, at, "the letter case of '%s' differs from that of the path on disk",
                      name);
    if (include->found)
        enter_file(pp, include->found, at);
}

static void run_include(efc_preprocessor *pp, efc_piece *piece, const efc_token *at)
{
    efc_token_span tokens = piece->tokens;
    if (tokens.at < tokens.end && tokens.at->kind == EFC_TOKEN_IDENTIFIER)
        tokens = efc_pp_expand_list(pp, operands_of(pp, piece));
    for (size_t i = 0; tokens.at < tokens.end && i < pp->environment.file_macro_count; i++) {
        if (tokens.at->atom == pp->file_macro_atoms[i]) {
            enter_file(pp, pp->environment.file_macros[i].source, at);
            return;
        }
    }
    bool angled;
    const char *name = efc_header_name(pp->atoms, &pp->run_arena, tokens, &angled);
    if (name && *name)
        include_by_name(pp, name, angled, at);
    else
        efc_pp_report(pp, EFC_ERROR, at, "#include takes \"FILE\" or <FILE>");
}

/* ---- The rest ---- */

static void run_line(efc_preprocessor *pp, efc_piece *piece, const efc_token *at)
{
    efc_token_span tokens = efc_pp_expand_list(pp, operands_of(pp, piece));
    const char *digits = tokens.at < tokens.end ? efc_atom_text(pp->atoms, tokens.at++->atom) : "";
    char *end;
    long long line = strtoll(digits, &end, 10);
    if (end == digits || *end || line > INT32_MAX) {
        efc_pp_report(pp, EFC_ERROR, at, "#line takes a line number");
        return;
    }
    efc_inclusion rest = pp->out.inclusions.items[at->inclusion];
    bool angled;
    const char *name = efc_header_name(pp->atoms, &pp->run_arena, tokens, &angled);
    rest.name = name ? name : rest.name;
    rest.line_shift = line - 1 - efc_source_locate(rest.source, piece->tokens.end[-1].offset).line;
    top_frame(pp)->inclusion = (uint32_t)pp->out.inclusions.count;
    EFC_PUSH(pp->out.inclusions, rest);
}

/* Unity's pragmas would do nothing here, and a keyword would silently never be built. */
static void warn_of_unity_pragma(efc_preprocessor *pp, const char *name, const efc_token *at)
{
    static const char *const keys[][2] = {{"multi_compile", "multiCompile"},
                                          {"shader_feature", "shaderFeatures"},
                                          {"vertex", "vsEntry"},
                                          {"fragment", "psEntry"},
                                          {"kernel", "csEntry"}};
    for (size_t i = 0; i < EFC_COUNT(keys); i++)
        if (strcmp(name, keys[i][0]) == 0 || (strchr(keys[i][0], '_') && efc_starts_with(name, keys[i][0])))
            efc_pp_report(pp, EFC_WARNING, at, "#pragma %s has no effect; use \"%s\" in the effect's pass",
                          name, keys[i][1]);
}

static void run_pragma(efc_preprocessor *pp, efc_piece *piece, const efc_token *at)
{
    warn_of_unity_pragma(pp, efc_atom_text(pp->atoms, atom_at(piece, 0)), at);
    if (atom_at(piece, 0) == EFC_ATOM_ONCE)
        EFC_PUSH(pp->once_files, top_frame(pp)->source->file_number);
    if (atom_at(piece, 0) != EFC_ATOM_PACK_MATRIX)
        return;
    efc_token_span tokens = efc_pp_expand_list(pp, operands_of(pp, piece));
    uint32_t order = tokens.end - tokens.at >= 4 ? tokens.at[2].atom : EFC_ATOM_NONE;
    if (order != EFC_ATOM_ROW_MAJOR && order != EFC_ATOM_COLUMN_MAJOR) {
        efc_pp_report(pp, EFC_WARNING, at,
                      "this pragma has no effect: it takes (row_major) or (column_major)");
        return;
    }
    efc_token *token = efc_arena_copy(&pp->run_arena, at, sizeof *at);
    token->kind = EFC_TOKEN_PRAGMA;
    pp->out.has_pragmas = true;
    token->atom =
        efc_atoms_intern(pp->atoms, efc_str_of(order == EFC_ATOM_ROW_MAJOR ? "#row_major" : "#column_major"));
    top_frame(pp)->text = (efc_token_span){token, token + 1};
}

static void run_message(efc_preprocessor *pp, efc_piece *piece, const efc_token *at)
{
    efc_buf text = {0};
    efc_tokens_spell(pp->atoms, piece->tokens, &text);
    bool warning = piece->kind == EFC_PIECE_WARNING;
    efc_pp_report(pp, warning ? EFC_WARNING : EFC_ERROR, at, "%s %s", warning ? "#warning" : "#error",
                  efc_buf_str(&text).data);
    efc_buf_free(&text);
}

static void run_unknown(efc_preprocessor *pp, efc_piece *piece, const efc_token *at)
{
    efc_pp_report(pp, EFC_ERROR, at, "unknown directive '#%s'", efc_atom_text(pp->atoms, atom_at(piece, 0)));
}

/* Makes the current piece's text from `at` on the next to be read, as far as the given function. */
static void resume_text(efc_frame *frame, const efc_token *at, size_t next_function)
{
    const efc_outline *outline = &frame->source->outline;
    uint32_t piece = frame->next_piece - 1;
    bool stops = next_function < outline->functions.count &&
                 outline->functions.items[next_function].first_piece == piece;
    frame->function = stops ? &outline->functions.items[next_function] : NULL;
    frame->text =
        (efc_token_span){at, stops ? frame->function->tokens.at : outline->pieces.items[piece].tokens.end};
}

static void run_text(efc_preprocessor *pp, efc_piece *piece, const efc_token *at)
{
    (void)at;
    resume_text(top_frame(pp), piece->tokens.at, pp->skips_functions ? piece->next_function : SIZE_MAX);
}

static void reach_function(efc_preprocessor *pp, efc_frame *frame, bool may_skip)
{
    const efc_function *function = frame->function;
    bool skips = may_skip && efc_pp_may_skip(pp, function);
    if (skips) {
        EFC_PUSH(pp->out.skipped, (efc_skipped){function->name->atom, (uint32_t)pp->out.tokens.count});
        frame->next_piece = function->last_piece + 1;
    }
    resume_text(frame, skips ? function->tokens.end : function->tokens.at,
                (size_t)(function - frame->source->outline.functions.items) + 1);
}

static void run_piece(efc_preprocessor *pp, efc_piece *piece)
{
    static void (*const runners[])(efc_preprocessor *, efc_piece *, const efc_token *) = {
        [EFC_PIECE_TEXT] = run_text,
        [EFC_PIECE_IF] = run_if,
        [EFC_PIECE_IFDEF] = run_if,
        [EFC_PIECE_IFNDEF] = run_if,
        [EFC_PIECE_ELIF] = run_branch_end,
        [EFC_PIECE_ELIFDEF] = run_branch_end,
        [EFC_PIECE_ELIFNDEF] = run_branch_end,
        [EFC_PIECE_ELSE] = run_branch_end,
        [EFC_PIECE_ENDIF] = run_branch_end,
        [EFC_PIECE_DEFINE] = run_define,
        [EFC_PIECE_UNDEF] = run_undef,
        [EFC_PIECE_INCLUDE] = run_include,
        [EFC_PIECE_LINE] = run_line,
        [EFC_PIECE_PRAGMA] = run_pragma,
        [EFC_PIECE_ERROR] = run_message,
        [EFC_PIECE_WARNING] = run_message,
        [EFC_PIECE_UNKNOWN] = run_unknown,
    };
    efc_token at = place_of(pp, piece);
    if (!efc_pp_spend(pp, (size_t)(piece->tokens.end - piece->tokens.at) + 1, &at))
        return;
    pp->uncontained = true;
    runners[piece->kind](pp, piece, &at);
    pp->uncontained = false;
}

bool efc_pp_seek_text(efc_preprocessor *pp, bool leave_file)
{
    while (!pp->out.failed) {
        efc_frame *frame = top_frame(pp);
        efc_outline *outline = &frame->source->outline;
        if (frame->text.at != frame->text.end)
            return true;
        if (frame->function)
            reach_function(pp, frame, leave_file);
        else if (frame->next_piece < outline->pieces.count)
            run_piece(pp, &outline->pieces.items[frame->next_piece++]);
        else if (leave_file && pp->frames.count > 1)
            pp->frames.count--;
        else
            break;
    }
    return false;
}

/* Most of a file names no macro, and goes straight to the output. */
static void copy_plain_text(efc_preprocessor *pp)
{
    efc_frame *frame = top_frame(pp);
    const efc_atom *atoms = pp->atoms->list.items;
    efc_token_span text = frame->text;
    efc_tokens out = pp->out.tokens;
    for (; text.at != text.end && !efc_is_bound(&atoms[text.at->atom]); text.at++) {
        EFC_PUSH(out, *text.at);
        out.items[out.count - 1].inclusion = frame->inclusion;
    }
    frame->text = text;
    pp->out.tokens = out;
}

static const efc_preprocessed *run(efc_preprocessor *pp, efc_source *source, const efc_choice *choice,
                                   bool skips_functions)
{
    efc_pp_begin(pp, choice);
    pp->skips_functions = skips_functions;
    enter_file(pp, source, &(efc_token){0});
    for (efc_token token; (token = efc_pp_next(pp)).kind != EFC_TOKEN_END;) {
        EFC_PUSH(pp->out.tokens, token);
        if (!pp->contexts.count)
            copy_plain_text(pp);
    }
    return efc_pp_end(pp);
}

const efc_preprocessed *efc_preprocess(efc_preprocessor *pp, efc_source *source, const efc_choice *choice)
{
    return run(pp, source, choice, false);
}

const efc_preprocessed *efc_preprocess_wanted(efc_preprocessor *pp, efc_source *source,
                                              const efc_choice *choice)
{
    return run(pp, source, choice, true);
}
