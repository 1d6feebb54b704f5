/* From a pass's compiled programs to its shaders: link, ask for translations, and gather them. */
#include "build/state.h"

#include <stdlib.h>

/* ---- Linking ---- */

typedef struct linking {
    efc_pass_work *work;
    efc_arena arena;
    efc_link_program *programs;
    EFC_VEC(efc_pair) pairs;
    EFC_VEC(efc_ref) pair_functions; /* for each pair, its group's function to 1 + a pair */
    efc_table units_by_task;
} linking;

/* Reports what a finished compile has to say. Returns whether the program can be linked. */
static bool read_program(linking *l, uint32_t index)
{
    efc_pass_work *work = l->work;
    const efc_tasks *tasks = &work->builder->tasks;
    const efc_task *task = &tasks->list.items[work->programs.items[index].task];
    if (!task->done)
        return false;
    efc_job_result result = efc_tasks_result(tasks, work->programs.items[index].task, &l->arena, NULL);
    for (size_t n = 0; n < result.notes.count; n++)
        efc_report_program_note(work, index, &result.notes.items[n]);
    if (!result.ok)
        return false;
    l->programs[index].interface = efc_interface_read(&(efc_reader){.rest = result.interface}, &l->arena);
    l->programs[index].used_inputs = task->kind == EFC_JOB_COMPILE ? result.used_inputs.data : NULL;
    efc_check_properties(work, index, &l->programs[index].interface);
    return true;
}

static uint32_t add_pair(void *user, uint32_t first, uint32_t second)
{
    linking *l = user;
    if (!first)
        return 0;
    EFC_ARENA_PUSH(&l->arena, l->pairs, (efc_pair){{first - 1, second ? second - 1 : EFC_ABSENT}});
    return (uint32_t)l->pairs.count;
}

static smap_stage first_stage(const efc_pass_work *work)
{
    return work->pass->stages[SMAP_STAGE_CS].path ? SMAP_STAGE_CS : SMAP_STAGE_VS;
}

static void report_link_fault(void *user, uint32_t pair, uint32_t program, uint32_t token, const char *text)
{
    linking *l = user;
    uint32_t finding = efc_finding_of_note(l->work, program, &(efc_note){EFC_ERROR, token, text});
    efc_finding_add_region(l->work, finding, (efc_region){l->pair_functions.items[pair], pair + 1});
}

/* Returns 1 + the unit's index. */
static uint32_t find_unit(linking *l, uint32_t group, uint32_t program, const efc_slots *slots)
{
    efc_pass_work *work = l->work;
    efc_builder *builder = work->builder;
    uint32_t compiled = work->programs.items[program].task;
    if (builder->tasks.list.items[compiled].kind == EFC_JOB_DESCRIBE)
        return 0;
    efc_translate_options options = {
        .target_mask = work->groups.items[group].target_mask,
        .clip_space = builder->project->clip_space,
        .half_is_mediump = builder->project->half_is_mediump,
        .debug = builder->options->debug,
    };
    efc_buf request = {0};
    efc_translate_request_write(&request, options, slots, &l->programs[program].interface);
    uint32_t task = efc_tasks_want_translation(&builder->tasks, compiled, efc_buf_str(&request));
    efc_buf_free(&request);
    uint32_t index = efc_table_add(&l->units_by_task, (efc_hash){task, 0}, (uint32_t)work->units.count);
    if (index == work->units.count)
        EFC_ARENA_PUSH(&work->arena, work->units, (efc_unit){task, program, group});
    return index + 1;
}

static void link_group(linking *l, efc_link *link, uint32_t group, efc_ref pairs)
{
    efc_pass_work *work = l->work;
    uint32_t *units[2] = {EFC_NEW(&l->arena, uint32_t, l->pairs.count + 1),
                          EFC_NEW(&l->arena, uint32_t, l->pairs.count + 1)};
    for (uint32_t pair = 0; pair < l->pairs.count; pair++) {
        efc_arena scratch = {0};
        efc_slots slots[2];
        bool linked = l->pair_functions.items[pair] == pairs && efc_link_pair(link, pair, &scratch, slots);
        for (int side = 0; linked && side < 2; side++)
            if (l->pairs.items[pair].programs[side] != EFC_ABSENT)
                units[side][pair + 1] =
                    find_unit(l, group, l->pairs.items[pair].programs[side], &slots[side]);
        efc_arena_free(&scratch);
        if (linked && pair % 16 == 0)
            efc_builder_pump(work->builder, false);
    }
    work->groups.items[group].units[first_stage(work)] = efc_diagram_map(&work->diagram, pairs, units[0]);
    work->groups.items[group].units[SMAP_STAGE_PS] = efc_diagram_map(&work->diagram, pairs, units[1]);
}

static void link_programs(linking *l)
{
    efc_pass_work *work = l->work;
    efc_ref pairs[SMAP_TARGET_COUNT] = {0};
    for (size_t g = 0; g < work->groups.count; g++) {
        const efc_ref *programs = work->groups.items[g].programs;
        pairs[g] = efc_diagram_combine(&work->diagram, programs[first_stage(work)], programs[SMAP_STAGE_PS],
                                       add_pair, l);
        while (l->pair_functions.count < l->pairs.count)
            EFC_ARENA_PUSH(&l->arena, l->pair_functions, pairs[g]);
    }
    efc_link_input input = {
        .programs = l->programs,
        .program_count = (uint32_t)work->programs.count,
        .pairs = l->pairs.items,
        .pair_count = (uint32_t)l->pairs.count,
        .model = &work->builder->project->bindings,
        .target_mask = work->description->target_mask,
        .fail = report_link_fault,
        .user = l,
    };
    efc_link *link = efc_link_pass(&l->arena, &input);
    for (uint32_t g = 0; link && g < work->groups.count; g++)
        link_group(l, link, g, pairs[g]);
    efc_link_free(link);
}

void efc_pass_link(efc_pass_work *work)
{
    linking l = {.work = work};
    l.programs = EFC_NEW(&l.arena, efc_link_program, work->programs.count);
    for (uint32_t p = 0; p < work->programs.count; p++)
        work->failed |= !read_program(&l, p);
    if (!work->failed)
        link_programs(&l);
    if (work->failed)
        work->units.count = 0;
    efc_table_free(&l.units_by_task);
    efc_arena_free(&l.arena);
}

/* ---- Gathering ---- */

/* A shader, with the targets that it has so far. */
typedef struct draft {
    efc_pack_shader blobs;
    efc_hash entries[SMAP_TARGET_COUNT];
    uint32_t cost;
} draft;

typedef struct gathering {
    efc_pass_work *work;
    draft *units;
    EFC_VEC(draft) drafts;
} gathering;

static efc_blob add_blob(efc_builder *builder, const efc_task *task, const char *result, efc_str bytes)
{
    efc_blob blob = {efc_hash_of(bytes), (uint32_t)bytes.size};
    efc_builder_add_blob(
        builder, blob,
        (efc_blob_place){efc_spooled_part(task->bytes, (size_t)(bytes.data - result), bytes.size),
                         task->key});
    return blob;
}

static bool read_unit(efc_pass_work *work, uint32_t index, draft *out)
{
    efc_builder *builder = work->builder;
    const efc_unit *unit = &work->units.items[index];
    const efc_task *task = &builder->tasks.list.items[unit->task];
    if (!task->done)
        return false;
    efc_arena scratch = {0};
    const char *bytes;
    efc_job_result result = efc_tasks_result(&builder->tasks, unit->task, &scratch, &bytes);
    efc_region region = {work->groups.items[unit->group].units[work->programs.items[unit->program].stage],
                         index + 1};
    for (size_t n = 0; n < result.notes.count; n++)
        efc_finding_add_region(work, efc_finding_of_note(work, unit->program, &result.notes.items[n]),
                               region);
    for (int target = 0; target < SMAP_TARGET_COUNT; target++) {
        if (!result.code[target].size)
            continue;
        out->blobs.code[target] = add_blob(builder, task, bytes, result.code[target]);
        out->blobs.reflection[target] = add_blob(builder, task, bytes, result.reflection[target]);
        out->entries[target] = task->key;
    }
    out->cost =
        result.microseconds + efc_tasks_result(&builder->tasks, task->program, &scratch, NULL).microseconds;
    efc_arena_free(&scratch);
    return result.ok;
}

/* Adds one group's unit to a draft, as a new draft. Both are numbered from 1. */
static uint32_t extend(void *user, uint32_t drafted, uint32_t unit)
{
    gathering *g = user;
    if (!unit)
        return 0;
    draft shader = drafted ? g->drafts.items[drafted - 1] : (draft){0};
    const draft *more = &g->units[unit - 1];
    for (int target = 0; target < SMAP_TARGET_COUNT; target++) {
        if (!more->blobs.code[target].size)
            continue;
        shader.blobs.code[target] = more->blobs.code[target];
        shader.blobs.reflection[target] = more->blobs.reflection[target];
        shader.entries[target] = more->entries[target];
    }
    shader.cost += more->cost;
    EFC_PUSH(g->drafts, shader);
    return (uint32_t)g->drafts.count;
}

/* Appends the stage's shaders to `finished`, and gives the function to 1 + their indices there. */
static efc_ref gather_stage(gathering *g, smap_stage stage, efc_words *finished)
{
    efc_pass_work *work = g->work;
    efc_ref shaders = 0;
    size_t first = g->drafts.count;
    for (size_t group = 0; group < work->groups.count; group++) {
        first = g->drafts.count;
        shaders =
            efc_diagram_combine(&work->diagram, shaders, work->groups.items[group].units[stage], extend, g);
    }
    uint32_t *numbers = efc_alloc(g->drafts.count + 1, sizeof *numbers);
    for (size_t d = first; d < g->drafts.count; d++) {
        EFC_PUSH(*finished, (uint32_t)d);
        numbers[d + 1] = (uint32_t)finished->count;
    }
    shaders = efc_diagram_map(&work->diagram, shaders, numbers);
    free(numbers);
    return shaders;
}

static void gather(gathering *g)
{
    efc_pass_work *work = g->work;
    efc_arena *arena = &work->builder->build->arena;
    efc_pack_pass *packed = &work->effect->packed[work->number];
    efc_diagram *diagram = (efc_diagram *)packed->diagram;
    efc_words finished = {0};
    for (smap_stage stage = 0; stage < SMAP_STAGE_COUNT; stage++)
        packed->stages[stage] = efc_diagram_copy(diagram, &work->diagram, gather_stage(g, stage, &finished));

    efc_pack_shader *shaders = EFC_NEW(arena, efc_pack_shader, finished.count);
    uint32_t *costs = EFC_NEW(arena, uint32_t, finished.count);
    work->entries = efc_arena_alloc(&work->arena, finished.count, sizeof *work->entries);
    for (size_t i = 0; i < finished.count; i++) {
        const draft *shader = &g->drafts.items[finished.items[i]];
        shaders[i] = shader->blobs;
        costs[i] = shader->cost;
        memcpy(work->entries[i], shader->entries, sizeof shader->entries);
    }
    packed->shaders = shaders;
    packed->shader_count = (uint32_t)finished.count;
    work->effect->costs[work->number] = costs;
    free(finished.items);
}

void efc_pass_assemble(efc_pass_work *work)
{
    gathering g = {.work = work, .units = efc_alloc(work->units.count, sizeof *g.units)};
    for (uint32_t u = 0; u < work->units.count; u++)
        work->failed |= !read_unit(work, u, &g.units[u]);
    if (!work->failed && !work->builder->options->shard_count)
        gather(&g);
    if (work->diagram.too_large && !work->failed)
        work->failed =
            !efc_fail(&work->effect->diags, work->effect->effect->file,
                      "the variant index of pass %u is over the limit of %d nodes; prune its variants",
                      work->number, EFC_DIAGRAM_LIMIT);
    free(g.units);
    free(g.drafts.items);
}
