/* Finds the distinct programs of a pass. The preprocessor runs once for each box of variants that
 * agree on the keywords that matter, and each new program goes to the workers at once. */
#include "build/state.h"

#include "build/stage.h"

#include <stdlib.h>

enum { MOST_PROGRAMS = 1 << 16 };

/* What the variants of a box come to. */
typedef struct outcome {
    uint32_t program; /* 1 + its index, or 0 after an error */
    efc_words findings;
} outcome;

typedef struct scan {
    efc_pass_work *work;
    smap_stage stage;
    smap_target target;
    efc_source *source;
    bool consulted_target;
    efc_table programs_by_task, outcomes_by_content;
    EFC_VEC(outcome) outcomes;
    efc_words atoms;
} scan;

/* ---- One variant ---- */

static efc_extraction begin_variant(efc_pass_work *work, smap_stage stage, const efc_choice *choice,
                                    efc_box *box)
{
    efc_builder *builder = work->builder;
    builder->rescanned.work = NULL;
    return (efc_extraction){.preprocessor = work->preprocessors[stage],
                            .shaker = &builder->shaker,
                            .atoms = &builder->sources->atoms,
                            .callees = &work->callees[stage],
                            .source = efc_sources_open(builder->sources, work->pass->stages[stage].path),
                            .choice = choice,
                            .entry = efc_stage_entry(work->pass, stage, choice, box)};
}

const efc_preprocessed *efc_pass_rescan(efc_pass_work *work, uint32_t program)
{
    efc_builder *builder = work->builder;
    if (builder->rescanned.work == work && builder->rescanned.program == program)
        return builder->rescanned.result;
    efc_box box = efc_box_whole();
    const efc_pass_program *known = &work->programs.items[program];
    efc_extraction job = begin_variant(work, known->stage, &known->example, &box);
    const efc_preprocessed *result = efc_extract_again(&job, known->recipe);
    builder->rescanned = (efc_rescanned){work, program, result};
    return result;
}

/* With -g a program also holds the files that its tokens come from, and each token's line. */
static void add_origins(const efc_builder *builder, const efc_preprocessed *result, efc_arena *arena,
                        efc_program *program)
{
    const efc_words *kept = &builder->shaker.kept;
    efc_token_origin *origins = EFC_NEW(arena, efc_token_origin, kept->count);
    efc_trail used = {0};
    for (size_t i = 0; i < kept->count; i++) {
        const efc_token *token = &result->tokens.items[kept->items[i]];
        efc_source *source = result->inclusions.items[token->inclusion].source;
        origins[i] = (efc_token_origin){efc_trail_add_file(&used, source),
                                        efc_source_locate(source, token->offset).line};
    }
    efc_source_text *texts = EFC_NEW(arena, efc_source_text, used.files.count);
    for (size_t i = 0; i < used.files.count; i++) {
        const efc_source *source = used.files.items[i];
        texts[i].name = source->is_builtin ? source->path
                                           : efc_path_relative(arena, builder->project->folder, source->path);
        texts[i].text = source->text;
    }
    program->sources = texts;
    program->source_count = (uint32_t)used.files.count;
    program->origins = origins;
    efc_trail_free(&used);
}

static uint32_t request_program(scan *s, const efc_preprocessed *result, const char *entry)
{
    efc_builder *builder = s->work->builder;
    efc_buf text = {0}, request = {0};
    efc_arena scratch = {0};
    for (size_t i = 0; i < builder->shaker.kept.count; i++) {
        efc_str spelling = builder->sources->atoms.list.items[s->atoms.items[i]].text;
        char *line = efc_buf_extend(&text, spelling.size + 1);
        memcpy(line, spelling.data, spelling.size);
        line[spelling.size] = '\n';
    }
    efc_program program = {
        .stage = s->stage,
        .entry = entry,
        .tokens = efc_buf_str(&text),
        .half_is_mediump = builder->project->half_is_mediump,
        .matrix_rules = builder->project->matrix_rules,
    };
    if (builder->options->debug)
        add_origins(builder, result, &scratch, &program);
    efc_compile_request_write(&request, &program,
                              (efc_optimise_options){builder->options->no_optimise, builder->options->debug});
    uint32_t task = efc_tasks_want_program(&builder->tasks, efc_buf_str(&request), s->source->path);
    efc_arena_free(&scratch);
    efc_buf_free(&text);
    efc_buf_free(&request);
    return task;
}

/* The task for what the shaker kept. Most programs have been seen, and are known by their atoms. */
static uint32_t find_task(scan *s, const efc_preprocessed *result, const char *entry)
{
    efc_builder *builder = s->work->builder;
    efc_words atoms = {s->atoms.items, 0, s->atoms.capacity};
    for (size_t i = 0; i < builder->shaker.kept.count; i++)
        EFC_PUSH(atoms, result->tokens.items[builder->shaker.kept.items[i]].atom);
    EFC_PUSH(atoms, efc_atoms_intern(&builder->sources->atoms, efc_str_of(entry)));
    EFC_PUSH(atoms, s->stage);
    s->atoms = atoms;
    efc_hash identity = efc_hash_of((efc_str){(const char *)atoms.items, atoms.count * sizeof *atoms.items});
    uint32_t task =
        builder->options->debug ? EFC_ABSENT : efc_table_get(&builder->programs_by_atoms, identity);
    if (task == EFC_ABSENT) {
        task = request_program(s, result, entry);
        efc_table_set(&builder->programs_by_atoms, identity, task);
        efc_table_add(&builder->program_keys, builder->tasks.list.items[task].key, 0);
    }
    return task;
}

static uint32_t find_program(scan *s, uint32_t task, const efc_choice *choice, uint32_t recipe)
{
    efc_pass_work *work = s->work;
    uint32_t index = efc_table_add(&s->programs_by_task, (efc_hash){task, 0}, (uint32_t)work->programs.count);
    if (index == work->programs.count)
        EFC_ARENA_PUSH(&work->arena, work->programs, (efc_pass_program){task, s->stage, *choice, recipe});
    return index;
}

static efc_diag shaker_diag(scan *s, const efc_preprocessed *result)
{
    const efc_shaker *shaker = &s->work->builder->shaker;
    if (shaker->fault_at == EFC_ABSENT)
        return (efc_diag){.severity = EFC_ERROR, .at.file = s->source->path, .text = shaker->fault};
    return efc_preprocessor_diag(s->work->preprocessors[s->stage], EFC_ERROR,
                                 &result->tokens.items[shaker->fault_at], shaker->fault);
}

static uint32_t find_outcome(scan *s, outcome found)
{
    efc_hash content =
        efc_hash_of((efc_str){(const char *)found.findings.items, found.findings.count * sizeof(uint32_t)});
    content.low += found.program;
    uint32_t index = efc_table_add(&s->outcomes_by_content, content, (uint32_t)s->outcomes.count);
    if (index == s->outcomes.count)
        EFC_PUSH(s->outcomes, found);
    else
        free(found.findings.items);
    return index;
}

static uint32_t ask(void *user, const efc_choice *variant, efc_box *box)
{
    scan *s = user;
    efc_pass_work *work = s->work;
    efc_builder *builder = work->builder;
    size_t target_axis = work->pass->axes.count;
    efc_choice choice = *variant;
    choice.member[target_axis] = (uint8_t)s->target;
    efc_extraction job = begin_variant(work, s->stage, &choice, box);
    uint32_t recipe;
    const efc_preprocessed *result = efc_extract(&job, box, &recipe);
    builder->build->stats.preprocessed++;
    s->consulted_target |= (work->description->target_mask & ~box->members[target_axis]) != 0;

    outcome found = {0};
    for (size_t i = 0; i < result->diags.count; i++)
        EFC_PUSH(found.findings, efc_finding_of(work, &result->diags.items[i]));
    if (builder->shaker.fault) {
        efc_diag diag = shaker_diag(s, result);
        EFC_PUSH(found.findings, efc_finding_of(work, &diag));
    } else if (!result->failed) {
        found.program = 1 + find_program(s, find_task(s, result, job.entry), &choice, recipe);
    }
    uint32_t value = find_outcome(s, found);
    return efc_builder_pump(builder, false) && s->programs_by_task.count <= MOST_PROGRAMS ? value
                                                                                          : EFC_ABSENT;
}

/* ---- All variants ---- */

static void report_limit(scan *s)
{
    efc_pass_work *work = s->work;
    bool by_programs = s->programs_by_task.count > MOST_PROGRAMS;
    efc_report(&work->effect->diags, EFC_ERROR, work->pass->stages[s->stage].at,
               "'%s' passes the limit of %d %s in one pass; prune its variants with shaderFeatures, "
               "skipVariants or a variant list",
               s->source->path, by_programs ? MOST_PROGRAMS : EFC_LEARN_LIMIT,
               by_programs ? "distinct programs" : "keyword sets that it tells apart");
    work->builder->stopped = true;
}

/* The function from variants to 1 + their programs. */
static efc_ref scan_target(scan *s)
{
    efc_pass_work *work = s->work;
    efc_ref outcomes;
    if (!efc_diagram_learn(&work->diagram, work->built, ask, s, &outcomes)) {
        if (!work->builder->stopped)
            report_limit(s);
        work->failed = true;
    }
    uint32_t *programs = efc_alloc(s->outcomes.count, sizeof *programs);
    for (uint32_t i = 0; i < s->outcomes.count; i++) {
        const outcome *found = &s->outcomes.items[i];
        programs[i] = found->program;
        for (size_t f = 0; f < found->findings.count; f++)
            efc_finding_add_region(work, found->findings.items[f], (efc_region){outcomes, i});
    }
    efc_ref function = efc_diagram_map(&work->diagram, outcomes, programs);
    free(programs);
    return function;
}

static void scan_stage(efc_pass_work *work, smap_stage stage, efc_target_group targets[SMAP_TARGET_COUNT])
{
    scan s = {.work = work,
              .stage = stage,
              .source = efc_sources_open(work->builder->sources, work->pass->stages[stage].path)};
    work->preprocessors[stage] =
        efc_stage_preprocessor(&work->arena, work->builder->sources, work->builder->project, work->pass,
                               stage, &work->effect->trail);
    EFC_PUSH(s.outcomes, (outcome){0}); /* that of the variants which are not built */
    efc_ref programs = EFC_ABSENT;
    for (s.target = 0; s.target < SMAP_TARGET_COUNT && !work->builder->stopped; s.target++) {
        if (!(work->description->target_mask >> s.target & 1))
            continue;
        if (programs == EFC_ABSENT || s.consulted_target)
            programs = scan_target(&s);
        targets[s.target].target_mask = 1U << s.target;
        targets[s.target].programs[stage] = programs;
    }
    for (size_t i = 0; i < s.outcomes.count; i++)
        free(s.outcomes.items[i].findings.items);
    free(s.outcomes.items);
    free(s.atoms.items);
    efc_table_free(&s.programs_by_task);
    efc_table_free(&s.outcomes_by_content);
}

void efc_pass_scan(efc_pass_work *work)
{
    work->diagram = efc_diagram_like(&work->pass->diagram);
    work->built = efc_diagram_copy(&work->diagram, &work->pass->diagram, work->pass->built);
    efc_target_group targets[SMAP_TARGET_COUNT] = {0};
    for (smap_stage stage = 0; stage < SMAP_STAGE_COUNT && work->built; stage++)
        if (work->pass->stages[stage].path)
            scan_stage(work, stage, targets);

    for (int target = 0; target < SMAP_TARGET_COUNT; target++) {
        size_t g = 0;
        while (g < work->groups.count && memcmp(work->groups.items[g].programs, targets[target].programs,
                                                sizeof targets->programs) != 0)
            g++;
        if (g < work->groups.count)
            work->groups.items[g].target_mask |= targets[target].target_mask;
        else if (targets[target].target_mask)
            EFC_ARENA_PUSH(&work->arena, work->groups, targets[target]);
    }
}
