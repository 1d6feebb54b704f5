/* Takes the effects through their steps, a window of them at a time. */
#include "build/state.h"

#include "base/system.h"

#include <stdlib.h>

/* Effects are started until this many tasks, or effects, are waiting. It bounds memory, and is
 * enough to fill many workers and to batch requests to a team cache. */
enum { TASKS_AHEAD = 512, EFFECTS_AHEAD = 64 };

static double estimate_share(const efc_builder *builder)
{
    /* Each program is compiled once and translated about once, at similar cost. */
    const efc_tasks *tasks = &builder->tasks;
    double programs = (double)(tasks->wanted[EFC_JOB_DESCRIBE] + tasks->wanted[EFC_JOB_COMPILE]);
    double known = programs + (double)tasks->wanted[EFC_JOB_COMPILE];
    known = known > (double)tasks->list.count ? known : (double)tasks->list.count;
    double started = (double)builder->started / (double)builder->build->catalog.effects.count;
    return started * (double)(tasks->list.count - tasks->unfinished) / known;
}

bool efc_builder_pump(efc_builder *builder, bool wait)
{
    const efc_build_options *options = builder->options;
    efc_tasks_pump(&builder->tasks, wait);
    /* Many programs may share what hangs a worker, and each would take the whole time limit. */
    builder->stopped |= builder->tasks.lost_worker && !options->keep_going;
    if (options->progress && builder->tasks.unfinished)
        options->progress(options->user, estimate_share(builder), builder->tasks.run[EFC_JOB_COMPILE]);
    return !builder->stopped;
}

/* ---- One pass ---- */

static void run_step(efc_pass_work *work, const char *name, void (*step)(efc_pass_work *))
{
    uint64_t start = efc_now_us();
    step(work);
    efc_trace_span(&work->builder->trace, 0, name, work->effect->effect->description.name, start,
                   efc_now_us());
    work->awaited = 0;
}

static bool is_waiting(efc_pass_work *work)
{
    const efc_task *tasks = work->builder->tasks.list.items;
    bool compiling = work->step == EFC_COMPILING;
    for (; work->awaited < (compiling ? work->programs.count : work->units.count); work->awaited++)
        if (!tasks[compiling ? work->programs.items[work->awaited].task
                             : work->units.items[work->awaited].task]
                 .done)
            return !work->builder->stopped;
    return false;
}

static void advance_pass(efc_pass_work *work)
{
    if (work->step == EFC_COMPILING && !is_waiting(work)) {
        run_step(work, "link", efc_pass_link);
        work->step = EFC_TRANSLATING;
    }
    if (work->step == EFC_TRANSLATING && !is_waiting(work)) {
        run_step(work, "gather", efc_pass_assemble);
        work->step = EFC_FINISHED;
    }
    work->builder->failed |= work->failed;
}

static void free_pass(efc_pass_work *work)
{
    work->builder->rescanned.work = NULL;
    for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++) {
        efc_preprocessor_free(work->preprocessors[stage]);
        free(work->callees[stage].names.items);
    }
    efc_diagram_free(&work->diagram);
    efc_diags_free(&work->diags);
    efc_table_free(&work->findings_by_note);
    efc_arena_free(&work->arena);
}

/* ---- One effect ---- */

static void prepare_results(efc_build *build, efc_effect_work *work)
{
    uint32_t count = work->effect->description.pass_count;
    work->packed = EFC_NEW(&build->arena, efc_pack_pass, count);
    work->costs = build->shader_costs[work->number] = EFC_NEW(&build->arena, const uint32_t *, count);
    for (uint32_t p = 0; p < count; p++) {
        const efc_pass *pass = &work->effect->passes[p];
        efc_diagram *diagram = EFC_NEW(&build->arena, efc_diagram, 1);
        *diagram = efc_diagram_like(&pass->diagram);
        work->packed[p] = (efc_pack_pass){.diagram = diagram,
                                          .built = efc_diagram_copy(diagram, &pass->diagram, pass->built)};
    }
    build->effects[work->number] = (efc_pack_effect){&work->effect->description, work->packed};
}

static efc_effect_work *start_effect(efc_builder *builder)
{
    efc_effect_work *work = efc_alloc(1, sizeof *work);
    work->number = (uint32_t)builder->started++;
    work->effect = &builder->build->catalog.effects.items[work->number];
    prepare_results(builder->build, work);
    if (efc_manifest_reuse(builder, work)) {
        builder->build->stats.effects_reused++;
        return work;
    }
    const smap_effect *description = &work->effect->description;
    work->passes = EFC_NEW(&work->arena, efc_pass_work, description->pass_count);
    for (uint32_t p = 0; p < description->pass_count; p++) {
        work->passes[p] = (efc_pass_work){.builder = builder,
                                          .effect = work,
                                          .number = p,
                                          .pass = &work->effect->passes[p],
                                          .description = &description->passes[p]};
        run_step(&work->passes[p], "scan", efc_pass_scan);
        builder->failed |= work->passes[p].failed;
    }
    return work;
}

static uint32_t pass_count(const efc_effect_work *work)
{
    return work->passes ? work->effect->description.pass_count : 0;
}

/* Returns whether all its passes are finished. */
static bool advance_effect(efc_effect_work *work)
{
    bool finished = true;
    for (uint32_t p = 0; p < pass_count(work); p++) {
        advance_pass(&work->passes[p]);
        finished &= work->passes[p].step == EFC_FINISHED;
    }
    return finished;
}

static void explain(const efc_builder *builder, const efc_effect_work *work)
{
    efc_table programs = {0};
    size_t compiled = 0;
    for (uint32_t p = 0; p < pass_count(work); p++) {
        for (size_t i = 0; i < work->passes[p].programs.count; i++) {
            const efc_task *task = &builder->tasks.list.items[work->passes[p].programs.items[i].task];
            uint32_t fresh = (uint32_t)programs.count;
            compiled += efc_table_add(&programs, task->key, fresh) == fresh && task->was_run &&
                        task->kind == EFC_JOB_COMPILE;
        }
    }
    efc_report(builder->diags, EFC_NOTE, (efc_location){.file = work->effect->file},
               "rebuilt because %s; %zu of its %zu programs had to be compiled", work->reason, compiled,
               programs.count);
    efc_table_free(&programs);
}

static void finish_effect(efc_builder *builder, efc_effect_work *work)
{
    bool failed = false;
    for (uint32_t p = 0; p < pass_count(work); p++) {
        efc_findings_publish(&work->passes[p]);
        failed |= work->passes[p].failed;
    }
    if (work->reason && !failed && !builder->stopped)
        efc_manifest_store(builder, work);
    if (work->reason && builder->options->explain)
        explain(builder, work);
    for (size_t i = 0; i < work->diags.list.count; i++)
        efc_diags_add(builder->diags, &work->diags.list.items[i]);

    for (uint32_t p = 0; p < pass_count(work); p++)
        free_pass(&work->passes[p]);
    efc_trail_free(&work->trail);
    efc_diags_free(&work->diags);
    efc_arena_free(&work->arena);
    free(work);
}

/* ---- All of them ---- */

static bool may_start(const efc_builder *builder)
{
    return builder->started < builder->build->catalog.effects.count && !builder->stopped &&
           (!builder->failed || builder->options->keep_going) && builder->tasks.unfinished < TASKS_AHEAD;
}

void efc_builder_run_effects(efc_builder *builder)
{
    efc_effect_work *window[EFFECTS_AHEAD];
    for (size_t count = 0; count || may_start(builder);) {
        if (count < EFFECTS_AHEAD && may_start(builder))
            window[count++] = start_effect(builder);
        else
            efc_builder_pump(builder, true);

        /* Effects finish in the order that they start, which keeps the diagnostics in order. */
        size_t left = 0;
        for (size_t e = 0; e < count; e++) {
            if (advance_effect(window[e]) && !left)
                finish_effect(builder, window[e]);
            else
                window[left++] = window[e];
        }
        count = left;
    }
}
