/* Diagnostics of a pass: from a program's tokens back to the user's lines, each said once, with the
 * variants that show it. */
#include "build/state.h"

#include <stdlib.h>

/* Stands in the table of notes for one that is dropped. */
#define DROPPED (EFC_ABSENT - 1)

uint32_t efc_finding_of(efc_pass_work *work, const efc_diag *diag)
{
    uint32_t index = efc_diags_add(&work->diags, diag);
    if (index == work->findings.count)
        EFC_ARENA_PUSH(&work->arena, work->findings, (efc_finding){0});
    work->failed |= diag->severity == EFC_ERROR;
    return index;
}

void efc_finding_add_region(efc_pass_work *work, uint32_t finding, efc_region region)
{
    if (finding != EFC_ABSENT)
        EFC_ARENA_PUSH(&work->arena, work->findings.items[finding].regions, region);
}

/* ---- Notes ---- */

#define DIALECT "<common.inc>"

static bool includes_dialect(efc_sources *sources, const efc_preprocessed *result)
{
    const efc_source *common = efc_sources_open(sources, DIALECT);
    size_t i = 0;
    while (i < result->inclusions.count && result->inclusions.items[i].source != common)
        i++;
    return i < result->inclusions.count;
}

static bool is_about_matrix_rules(const efc_note *note)
{
    return note->severity == EFC_NOTE && strcmp(note->text, EFC_NOTE_MATRIX_RULES) == 0;
}

static uint32_t locate_note(efc_pass_work *work, uint32_t program, efc_note note)
{
    efc_builder *builder = work->builder;
    smap_stage stage = work->programs.items[program].stage;
    const efc_preprocessed *result = efc_pass_rescan(work, program);
    const efc_words *kept = &builder->shaker.kept;
    if (note.token == SMAP_NONE || !kept->count) {
        const char *path = efc_sources_open(builder->sources, work->pass->stages[stage].path)->path;
        return efc_finding_of(work,
                              &(efc_diag){.severity = note.severity, .at.file = path, .text = note.text});
    }
    const efc_token *token =
        &result->tokens.items[kept->items[note.token < kept->count ? note.token : kept->count - 1]];
    efc_diag diag = efc_preprocessor_diag(work->preprocessors[stage], note.severity, token, note.text);
    if (is_about_matrix_rules(&note)) {
        if (result->inclusions.items[token->inclusion].source->is_builtin ||
            !includes_dialect(builder->sources, result))
            return DROPPED;
        diag.severity = EFC_WARNING;
        diag.at.column = 0; /* once for a line is enough */
        diag.text =
            "this builds or indexes a matrix, which the framework's generations do differently; HLSL's rules "
            "are used until effectc.json sets \"matrixRules\" to \"hlsl\" or \"column\"";
    }
    return efc_finding_of(work, &diag);
}

/* Most such notes are dropped by this, which spares the run of the preprocessor that would locate them. */
static bool may_doubt_matrix_rules(const efc_pass_work *work)
{
    return !work->builder->project->matrix_rules_chosen &&
           efc_trail_has_file(&work->effect->trail, efc_sources_open(work->builder->sources, DIALECT));
}

uint32_t efc_finding_of_note(efc_pass_work *work, uint32_t program, const efc_note *note)
{
    if (is_about_matrix_rules(note) && !may_doubt_matrix_rules(work))
        return EFC_ABSENT;
    efc_hash key = efc_hash_string(note->text);
    key.low += (uint64_t)program << 32 | note->token;
    uint32_t finding = efc_table_get(&work->findings_by_note, key);
    if (finding == EFC_ABSENT)
        finding = efc_table_add(&work->findings_by_note, key, locate_note(work, program, *note));
    return finding == DROPPED ? EFC_ABSENT : finding;
}

void efc_report_program_note(efc_pass_work *work, uint32_t program, const efc_note *note)
{
    uint32_t finding = efc_finding_of_note(work, program, note);
    for (size_t g = 0; g < work->groups.count; g++)
        efc_finding_add_region(
            work, finding,
            (efc_region){work->groups.items[g].programs[work->programs.items[program].stage], program + 1});
}

/* ---- Properties ---- */

static EFC_PRINTF(4, 5) void warn(efc_pass_work *work, uint32_t program, uint32_t token, const char *format,
                                  ...)
{
    efc_arena scratch = {0};
    va_list args;
    va_start(args, format);
    efc_report_program_note(work, program,
                            &(efc_note){EFC_WARNING, token, efc_arena_vprintf(&scratch, format, args)});
    va_end(args);
    efc_arena_free(&scratch);
}

static void check_member(efc_pass_work *work, uint32_t program, const efc_resource *block,
                         const smap_uniform *member)
{
    const smap_effect *effect = &work->effect->effect->description;
    uint32_t element = member->rows * member->columns,
             whole = element * (member->array_count ? member->array_count : 1);
    for (uint32_t i = 0; i < effect->property_count; i++) {
        uint32_t given = effect->properties[i].value_count;
        if (given != whole && given != element && strcmp(effect->properties[i].name, member->name) == 0)
            warn(work, program, block->token,
                 "the type of uniform '%s' has %u number%s, but that of the effect's property has %u",
                 member->name, whole, whole == 1 ? "" : "s", given);
    }
    for (uint32_t i = 0; i < effect->texture_count; i++)
        if (strcmp(effect->textures[i].name, member->name) == 0)
            warn(work, program, block->token,
                 "'%s' is a uniform here, but its type in the effect is a texture", member->name);
}

static void check_texture(efc_pass_work *work, uint32_t program, const efc_resource *texture)
{
    const smap_effect *effect = &work->effect->effect->description;
    const char *name = texture->shape.name;
    for (uint32_t i = 0; i < effect->texture_count; i++)
        if (effect->textures[i].dimension != texture->shape.dimension &&
            strcmp(effect->textures[i].name, name) == 0)
            warn(work, program, texture->token, "texture '%s' has another type here than in the effect",
                 name);
    for (uint32_t i = 0; i < effect->property_count; i++)
        if (strcmp(effect->properties[i].name, name) == 0)
            warn(work, program, texture->token,
                 "'%s' is a texture here, but the type of the effect's property is a number", name);
}

void efc_check_properties(efc_pass_work *work, uint32_t program, const efc_interface *interface)
{
    for (size_t r = 0; r < interface->resources.count; r++) {
        const efc_resource *resource = &interface->resources.items[r];
        if (resource->shape.kind == SMAP_RESOURCE_TEXTURE)
            check_texture(work, program, resource);
        for (uint32_t m = 0;
             resource->shape.kind <= SMAP_RESOURCE_PUSH_CONSTANTS && m < resource->shape.member_count; m++)
            check_member(work, program, resource, &resource->shape.members[m]);
    }
}

/* ---- Counting ---- */

static int compare_regions(const void *a, const void *b)
{
    const efc_region *x = a, *y = b;
    return (x->function > y->function) - (x->function < y->function);
}

static uint32_t is_marked(void *marked, uint32_t value, uint32_t already)
{
    return already || efc_table_get(marked, (efc_hash){value, 0}) != EFC_ABSENT;
}

static efc_ref variants_of(efc_diagram *diagram, efc_finding *finding)
{
    efc_region *regions = finding->regions.items;
    efc_sort(regions, finding->regions.count, sizeof *regions, compare_regions);
    efc_ref set = 0;
    for (size_t i = 0; i < finding->regions.count;) {
        efc_ref function = regions[i].function;
        efc_table marked = {0};
        for (; i < finding->regions.count && regions[i].function == function; i++)
            efc_table_set(&marked, (efc_hash){regions[i].value, 0}, 1);
        set = efc_diagram_combine(diagram, function, set, is_marked, &marked);
        efc_table_free(&marked);
    }
    return set;
}

void efc_findings_publish(efc_pass_work *work)
{
    for (size_t i = 0; i < work->findings.count; i++) {
        efc_diag diag = work->diags.list.items[i];
        efc_ref variants = variants_of(&work->diagram, &work->findings.items[i]);
        if (variants) {
            efc_choice first = efc_diagram_first(&work->diagram, variants);
            const char *keywords = efc_choice_describe(&work->arena, &work->pass->axes, &first);
            diag.variant_count = efc_diagram_count(&work->diagram, variants);
            diag.example = efc_arena_printf(&work->arena, "effect '%s', pass %u, %s%s",
                                            work->effect->effect->description.name, work->number,
                                            *keywords ? "keywords " : "no keywords", keywords);
        }
        efc_diags_add(&work->effect->diags, &diag);
    }
}
