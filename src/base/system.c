#include "base/system.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

uint64_t efc_now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

unsigned efc_cpu_count(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

bool efc_stderr_is_terminal(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

typedef struct loop {
    atomic_size_t next_item;
    atomic_uint next_thread;
    size_t count;
    void (*work)(void *user, size_t item, unsigned thread);
    void *user;
} loop;

static void *take_items(void *shared)
{
    loop *items = shared;
    unsigned thread = items->next_thread++;
    for (size_t item = items->next_item++; item < items->count; item = items->next_item++)
        items->work(items->user, item, thread);
    return NULL;
}

void efc_parallel_for(size_t count, unsigned threads, void (*work)(void *user, size_t item, unsigned thread),
                      void *user)
{
    loop items = {.count = count, .work = work, .user = user};
    pthread_t *others = efc_alloc(threads, sizeof *others);
    unsigned started = 0;
    while (started + 1 < threads && started + 1 < count &&
           pthread_create(&others[started], NULL, take_items, &items) == 0)
        started++;
    take_items(&items);
    while (started)
        pthread_join(others[--started], NULL);
    free(others);
}
