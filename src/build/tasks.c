#include "build/tasks.h"

#include "base/system.h"

#include <stdlib.h>

/* Each look at a team cache is a round trip, so tasks go in batches. The first are small, to get
 * the workers going. */
enum { LARGEST_BATCH = 128 };

/* ---- In the pool ---- */

static void append_spooled(efc_buf *out, const efc_spool *spool, efc_spooled bytes)
{
    efc_spool_copy(spool, bytes, efc_buf_extend(out, bytes.size));
}

static void write_request(void *user, uint32_t index, efc_buf *request)
{
    const efc_tasks *tasks = user;
    const efc_task *task = &tasks->list.items[index];
    efc_write_u32(request, task->kind);
    efc_write_hash(request, task->key);
    append_spooled(request, &tasks->spool, task->bytes);
    if (task->kind == EFC_JOB_TRANSLATE)
        append_spooled(request, &tasks->spool, tasks->list.items[task->program].bytes);
}

/* The worker stores its own result, which keeps that cost off the main process. */
static void work(void *user, efc_str request, efc_buf *reply)
{
    const efc_tasks *tasks = user;
    uint64_t start = efc_now_us();
    efc_reader in = {.rest = request};
    efc_job_kind kind = efc_read_u32(&in);
    efc_hash key = efc_read_hash(&in);
    efc_buf result = {0};
    bool cacheable = efc_job_run(kind, in.rest, &result) && kind != EFC_JOB_DESCRIBE;
    efc_write_bytes(reply, efc_buf_str(&result));
    efc_write_u32(reply, cacheable);
    efc_write_u64(reply, cacheable ? efc_cache_put(tasks->cache, key, efc_buf_str(&result)) : 0);
    efc_write_u64(reply, start);
    efc_write_u64(reply, efc_now_us());
    efc_buf_free(&result);
}

static void complete(efc_tasks *tasks, efc_task *task, efc_str result)
{
    task->bytes = efc_spool_add(&tasks->spool, result);
    task->done = true;
    tasks->unfinished--;
}

static void finish(void *user, uint32_t index, const efc_outcome *outcome)
{
    static const char *const names[] = {"describe", "compile", "translate"};
    efc_tasks *tasks = user;
    efc_task *task = &tasks->list.items[index];
    task->was_run = true;
    tasks->run[task->kind]++;
    if (outcome->fault) {
        efc_buf result = {0};
        efc_job_write_fault(&result, task->kind, outcome->fault);
        complete(tasks, task, efc_buf_str(&result));
        efc_buf_free(&result);
        tasks->lost_worker = true;
        return;
    }
    efc_reader in = {.rest = outcome->reply};
    efc_str result = efc_read_bytes(&in);
    bool cacheable = efc_read_u32(&in);
    uint64_t stored = efc_read_u64(&in), start = efc_read_u64(&in), end = efc_read_u64(&in);
    if (stored)
        efc_cache_publish(tasks->cache, task->key, stored, true);
    else if (cacheable)
        efc_cache_publish_unstored(tasks->cache, task->key, result);
    efc_trace_span(tasks->trace, outcome->worker + 1, names[task->kind], task->label, start, end);
    complete(tasks, task, result);
}

/* ---- Life ---- */

void efc_tasks_init(efc_tasks *tasks, const efc_build_options *options, efc_hash tool, efc_cache *cache,
                    efc_trace *trace)
{
    *tasks = (efc_tasks){.tool = tool,
                         .cache = cache,
                         .trace = trace,
                         .shard = options->shard,
                         .shard_count = options->shard_count,
                         .batch = 1};
    tasks->jobserver = options->jobs ? NULL : efc_jobserver_open();
    tasks->pool = efc_pool_create(&(efc_pool_options){
        .size = options->jobs ? options->jobs : efc_cpu_count(),
        .jobserver = tasks->jobserver,
        .seconds = options->job_seconds ? options->job_seconds : EFC_DEFAULT_JOB_SECONDS,
        .megabytes = options->job_megabytes ? options->job_megabytes : EFC_DEFAULT_JOB_MEGABYTES,
        .write_request = write_request,
        .work = work,
        .finish = finish,
        .user = tasks,
    });
}

void efc_tasks_stop(efc_tasks *tasks)
{
    efc_pool_destroy(tasks->pool);
    tasks->pool = NULL;
}

unsigned efc_tasks_take_threads(efc_tasks *tasks, unsigned most)
{
    unsigned threads = tasks->jobserver ? 1 : most;
    while (threads < most && efc_jobserver_try_acquire(tasks->jobserver))
        threads++;
    return threads;
}

void efc_tasks_free(efc_tasks *tasks)
{
    efc_tasks_stop(tasks);
    efc_jobserver_close(tasks->jobserver);
    free(tasks->list.items);
    efc_table_free(&tasks->by_key);
    efc_spool_free(&tasks->spool);
}

/* ---- Wanting ---- */

static uint32_t want(efc_tasks *tasks, efc_task task, efc_hash basis, efc_str request)
{
    const efc_hash parts[] = {basis, efc_hash_of(request)};
    task.key = efc_hash_of((efc_str){(const char *)parts, sizeof parts});
    uint32_t index = efc_table_add(&tasks->by_key, task.key, (uint32_t)tasks->list.count);
    if (index < tasks->list.count)
        return index;
    /* Every shard finds the programs in the same order, and deals them out in turn. */
    if (task.kind == EFC_JOB_COMPILE && tasks->shard_count &&
        tasks->program_count++ % tasks->shard_count + 1 != tasks->shard)
        task.kind = EFC_JOB_DESCRIBE;
    task.bytes = efc_spool_add(&tasks->spool, request);
    EFC_PUSH(tasks->list, task);
    tasks->wanted[task.kind]++;
    tasks->unfinished++;
    return index;
}

uint32_t efc_tasks_want_program(efc_tasks *tasks, efc_str request, const char *label)
{
    return want(tasks, (efc_task){.kind = EFC_JOB_COMPILE, .label = label}, tasks->tool, request);
}

uint32_t efc_tasks_want_translation(efc_tasks *tasks, uint32_t program, efc_str request)
{
    const efc_task *compiled = &tasks->list.items[program];
    return want(tasks, (efc_task){.kind = EFC_JOB_TRANSLATE, .program = program, .label = compiled->label},
                compiled->key, request);
}

/* ---- Doing ---- */

static bool is_sound(efc_job_kind kind, efc_str bytes)
{
    efc_arena arena = {0};
    efc_job_result result;
    bool sound = efc_job_result_read(bytes, &arena, &result) && result.ok;
    if (sound && kind == EFC_JOB_COMPILE) {
        efc_reader in = {.rest = result.interface};
        sound = efc_interface_read(&in, &arena).inputs.count == result.used_inputs.size && !in.overrun;
    }
    efc_arena_free(&arena);
    return sound;
}

static void dispatch(efc_tasks *tasks)
{
    EFC_VEC(efc_hash) keys = {0};
    for (size_t i = tasks->dispatched; i < tasks->list.count; i++)
        if (tasks->list.items[i].kind != EFC_JOB_DESCRIBE)
            EFC_PUSH(keys, tasks->list.items[i].key);
    efc_cache_prefetch(tasks->cache, keys.items, keys.count);
    free(keys.items);

    efc_buf value = {0};
    for (; tasks->dispatched < tasks->list.count; tasks->dispatched++) {
        efc_task *task = &tasks->list.items[tasks->dispatched];
        if (task->kind != EFC_JOB_DESCRIBE && efc_cache_get(tasks->cache, task->key, &value) &&
            is_sound(task->kind, efc_buf_str(&value)))
            complete(tasks, task, efc_buf_str(&value));
        else
            efc_pool_submit(tasks->pool, (uint32_t)tasks->dispatched);
    }
    efc_buf_free(&value);
    tasks->batch += tasks->batch < LARGEST_BATCH ? tasks->batch : 0;
}

void efc_tasks_pump(efc_tasks *tasks, bool wait)
{
    size_t fresh = tasks->list.count - tasks->dispatched, unfinished = tasks->unfinished;
    bool workers_are_idle = tasks->run[EFC_JOB_COMPILE] && unfinished - fresh <= 1;
    if (fresh >= (wait || workers_are_idle ? 1 : tasks->batch))
        dispatch(tasks);
    efc_pool_pump(tasks->pool, wait && tasks->unfinished == unfinished);
}

efc_job_result efc_tasks_result(const efc_tasks *tasks, uint32_t task, efc_arena *arena, const char **bytes)
{
    efc_str view = efc_spool_view(&tasks->spool, tasks->list.items[task].bytes, arena);
    efc_job_result result;
    efc_job_result_read(view, arena, &result);
    if (bytes)
        *bytes = view.data;
    return result;
}
