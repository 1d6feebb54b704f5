/* Workers that crash, hang or eat memory fail their own job and no other. */
#include "base/pool.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { JOBS = 40, CRASHES = 3, HANGS = 11, GROWS = 20, EXITS = 21, LARGE = 30, LARGE_SIZE = 3 << 20 };

typedef struct results {
    char faults[JOBS][64];
    size_t reply_sizes[JOBS];
    int finished;
} results;

static size_t size_of(uint32_t job)
{
    return job >= LARGE && job < LARGE + 4 ? LARGE_SIZE : job + 1;
}

static void write_request(void *user, uint32_t job, efc_buf *request)
{
    (void)user;
    memset(efc_buf_extend(request, size_of(job)), (int)job, size_of(job));
}

static void work(void *user, efc_str request, efc_buf *reply)
{
    (void)user;
    enum { HOARD = 300 << 20 };
    int job = (uint8_t)request.data[0];
    if (job == CRASHES) {
        signal(SIGABRT, SIG_DFL);
        abort();
    }
    if (job == EXITS)
        _Exit(7);
    if (job == GROWS)
        memset(efc_buf_extend(reply, HOARD), 1, HOARD);
    if (job == HANGS || job == GROWS)
        pause();
    efc_buf_append(reply, request.data, request.size);
}

static void finish(void *user, uint32_t job, const efc_outcome *outcome)
{
    results *r = user;
    snprintf(r->faults[job], sizeof r->faults[job], "%s", outcome->fault ? outcome->fault : "");
    r->reply_sizes[job] = outcome->reply.size;
    r->finished++;
}

static void faults_cost_one_job_each(void **state)
{
    (void)state;
    static const char *const expected[JOBS] = {
        [CRASHES] = "crashed (Aborted)",
        [HANGS] = "passed the time limit of 3 s",
        [GROWS] = "passed the memory limit of 200 MiB",
        [EXITS] = "stopped with status 7",
    };
    results r = {0};
    efc_pool *pool = efc_pool_create(&(efc_pool_options){.size = 3,
                                                         .seconds = 3,
                                                         .megabytes = 200,
                                                         .write_request = write_request,
                                                         .work = work,
                                                         .finish = finish,
                                                         .user = &r});
    for (uint32_t job = 0; job < JOBS; job++)
        efc_pool_submit(pool, job);
    while (r.finished < JOBS)
        efc_pool_pump(pool, true);
    efc_pool_destroy(pool);

    for (uint32_t job = 0; job < JOBS; job++) {
        assert_string_equal(r.faults[job], expected[job] ? expected[job] : "");
        assert_int_equal(r.reply_sizes[job], expected[job] ? 0 : size_of(job));
    }
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(faults_cost_one_job_each)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
