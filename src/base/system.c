#include "base/system.h"

#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

uint64_t efc_now_us(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t efc_cpu_us(void)
{
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

/* The processors' worth of time that a container may use; 0 if it has no limit. */
static long cgroup_quota(void)
{
    char text[64] = "", *rest;
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    bool has_text = file && fgets(text, sizeof text, file);
    if (file)
        fclose(file);
    long quota = strtol(text, &rest, 10), period = strtol(rest, NULL, 10);
    return has_text && quota > 0 && period > 0 ? (quota + period - 1) / period : 0;
}

unsigned efc_cpu_count(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : sysconf(_SC_NPROCESSORS_ONLN);
    long quota = cgroup_quota();
    count = quota && quota < count ? quota : count;
    return count > 0 ? (unsigned)count : 1;
}

bool efc_stderr_is_terminal(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static size_t padded(size_t size)
{
    return (size + 3) & ~(size_t)3;
}

/* The program comes first among the loaded objects, so one call is enough. */
static int find_build_id(struct dl_phdr_info *program, size_t size, void *found)
{
    (void)size;
    for (const ElfW(Phdr) *segment = program->dlpi_phdr; segment < program->dlpi_phdr + program->dlpi_phnum;
         segment++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
        const char *at = (const char *)(program->dlpi_addr + segment->p_vaddr), *end = at + segment->p_memsz;
        while (segment->p_type == PT_NOTE && at + sizeof(ElfW(Nhdr)) <= end) {
            const ElfW(Nhdr) *note = (const void *)at;
            at += sizeof *note + padded(note->n_namesz);
            if (note->n_type == NT_GNU_BUILD_ID)
                *(efc_str *)found = (efc_str){at, note->n_descsz};
            at += padded(note->n_descsz);
        }
    }
    return 1;
}

efc_str efc_program_build_id(void)
{
    efc_str id = {"", 0};
    dl_iterate_phdr(find_build_id, &id);
    return id;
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
