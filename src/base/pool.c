#include "base/pool.h"

#include "base/file.h"
#include "base/system.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HEADER = 4,   /* a message is its size and then its bytes */
    DEPTH = 2,    /* a worker has its next job at hand, and so never waits for this process */
    TICK_MS = 50, /* how often a long job is looked at */
    CHUNK = 1 << 16
};

typedef struct worker {
    volatile pid_t pid; /* 0 if it is not running */
    int fd;
    uint32_t jobs[DEPTH];
    unsigned job_count;
    uint64_t busy_us; /* on its first job */
    efc_buf outgoing, incoming;
    size_t sent;
} worker;

struct efc_pool {
    efc_pool_options options;
    worker *workers;
    struct pollfd *polled;
    efc_words queue;
    size_t taken; /* from the queue */
    unsigned busy, tokens;
    uint64_t last_tick;
};

static efc_pool *volatile current_pool;

/* ---- In a worker ---- */

static bool receive_all(int fd, char *into, size_t size)
{
    ssize_t got = 0;
    for (; size && ((got = read(fd, into, size)) > 0 || (got < 0 && errno == EINTR));
         size -= got > 0 ? (size_t)got : 0)
        into += got > 0 ? got : 0;
    return size == 0;
}

static size_t message_size(const char *header)
{
    return efc_read_u32(&(efc_reader){.rest = {header, HEADER}});
}

/* Fills in the header of the message that starts at `start` and ends the buffer. */
static void seal(efc_buf *messages, size_t start)
{
    size_t size = messages->size - start - HEADER;
    for (int i = 0; i < HEADER; i++)
        messages->data[start + (size_t)i] = (char)(size >> (8 * i));
}

static _Noreturn void serve(const efc_pool *pool, int fd, pid_t parent)
{
    /* An interrupt is for the parent to handle. The parent's death arrives as SIGTERM. */
    sigset_t none;
    sigemptyset(&none);
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    signal(SIGTERM, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    for (unsigned i = 0; i < pool->options.size; i++)
        if (pool->workers[i].pid)
            close(pool->workers[i].fd);

    efc_buf request = {0}, reply = {0};
    char header[HEADER];
    for (bool alive = getppid() == parent; alive && receive_all(fd, header, HEADER);) {
        size_t size = message_size(header);
        efc_buf_truncate(&request, 0);
        efc_buf_truncate(&reply, 0);
        if (!receive_all(fd, efc_buf_extend(&request, size), size))
            break;
        efc_buf_extend(&reply, HEADER);
        pool->options.work(pool->options.user, efc_buf_str(&request), &reply);
        seal(&reply, 0);
        alive = efc_fd_write(fd, efc_buf_str(&reply)) == 0;
    }
    _Exit(EXIT_SUCCESS);
}

/* ---- Starting and stopping ---- */

static int start(efc_pool *pool, worker *w)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t parent = getpid(), pid = fork();
    int error = pid < 0 ? errno : 0;
    if (pid == 0) {
        close(ends[0]);
        serve(pool, ends[1], parent);
    }
    close(ends[1]);
    if (error)
        close(ends[0]);
    w->fd = ends[0];
    w->pid = error ? 0 : pid;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

static int reap(worker *w)
{
    int status = 0;
    pid_t pid = w->pid;
    w->pid = 0;
    while (pid && waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

/* Safe in a signal handler. */
static void stop_all(efc_pool *pool)
{
    for (unsigned i = 0; i < pool->options.size; i++) {
        if (pool->workers[i].pid) {
            kill(pool->workers[i].pid, SIGTERM);
            kill(pool->workers[i].pid, SIGCONT);
            close(pool->workers[i].fd);
        }
    }
    for (unsigned i = 0; i < pool->options.size; i++)
        reap(&pool->workers[i]);
}

static void on_interrupt(int number)
{
    static const char message[] = "\neffectc: interrupted\n";
    if (current_pool)
        stop_all(current_pool);
    efc_fd_write(STDERR_FILENO, (efc_str){message, sizeof message - 1});
    signal(number, SIG_DFL);
    raise(number);
}

void efc_handle_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM};
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct sigaction action = {.sa_handler = on_interrupt}, before;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < EFC_COUNT(numbers); i++)
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
}

efc_pool *efc_pool_create(const efc_pool_options *options)
{
    efc_pool *pool = efc_alloc(1, sizeof *pool);
    pool->options = *options;
    pool->workers = efc_alloc(options->size, sizeof *pool->workers);
    pool->polled = efc_alloc(options->size + 1, sizeof *pool->polled);
    current_pool = pool;
    return pool;
}

void efc_pool_destroy(efc_pool *pool)
{
    if (!pool)
        return;
    current_pool = NULL;
    stop_all(pool);
    for (; pool->tokens; pool->tokens--)
        efc_jobserver_release(pool->options.jobserver);
    for (unsigned i = 0; i < pool->options.size; i++) {
        efc_buf_free(&pool->workers[i].outgoing);
        efc_buf_free(&pool->workers[i].incoming);
    }
    free(pool->workers);
    free(pool->polled);
    free(pool->queue.items);
    free(pool);
}

/* ---- Finishing jobs ---- */

static void finish_first(efc_pool *pool, worker *w, efc_outcome outcome)
{
    uint32_t job = w->jobs[0];
    memmove(w->jobs, w->jobs + 1, --w->job_count * sizeof *w->jobs);
    pool->busy -= !w->job_count;
    w->busy_us = 0;
    outcome.worker = (unsigned)(w - pool->workers);
    pool->options.finish(pool->options.user, job, &outcome);
}

/* Ends a worker and fails the job that it was running. Without a `fault`, it has died by itself. */
static void lose(efc_pool *pool, worker *w, const char *fault)
{
    char text[128];
    kill(w->pid, SIGKILL);
    close(w->fd);
    int status = reap(w);
    if (WIFSIGNALED(status))
        snprintf(text, sizeof text, "crashed (%s)", strsignal(WTERMSIG(status)));
    else
        snprintf(text, sizeof text, "stopped with status %d", WEXITSTATUS(status));
    efc_buf_truncate(&w->outgoing, 0);
    efc_buf_truncate(&w->incoming, 0);
    w->sent = 0;
    while (w->job_count > 1)
        efc_pool_submit(pool, w->jobs[--w->job_count]);
    if (w->job_count)
        finish_first(pool, w, (efc_outcome){.fault = fault ? fault : text});
}

static void receive(efc_pool *pool, worker *w)
{
    efc_buf *in = &w->incoming;
    ssize_t got;
    do {
        size_t before = in->size;
        got = recv(w->fd, efc_buf_extend(in, CHUNK), CHUNK, MSG_DONTWAIT);
        efc_buf_truncate(in, before + (got > 0 ? (size_t)got : 0));
    } while (got == CHUNK);
    bool died = got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR);

    while (w->job_count && in->size >= HEADER && in->size - HEADER >= message_size(in->data)) {
        size_t end = HEADER + message_size(in->data);
        finish_first(pool, w, (efc_outcome){.reply = {in->data + HEADER, end - HEADER}});
        memmove(in->data, in->data + end, in->size - end);
        efc_buf_truncate(in, in->size - end);
    }
    if (died)
        lose(pool, w, NULL);
}

static uint64_t resident_megabytes(pid_t pid)
{
    char text[128];
    snprintf(text, sizeof text, "/proc/%ld/statm", (long)pid);
    FILE *file = fopen(text, "re");
    if (!file)
        return 0;
    const char *second = fgets(text, sizeof text, file) ? strchr(text, ' ') : NULL;
    fclose(file);
    return second ? strtoull(second, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) >> 20 : 0;
}

static void supervise(efc_pool *pool)
{
    /* Time in which this process was suspended or asleep does not count against a job. */
    const uint64_t tick_us = TICK_MS * 1000, now = efc_now_us(), passed = now - pool->last_tick;
    if (passed < tick_us)
        return;
    pool->last_tick = now;
    for (worker *w = pool->workers; w < pool->workers + pool->options.size; w++) {
        char fault[64] = "";
        w->busy_us += !w->job_count ? 0 : passed < 4 * tick_us ? passed : tick_us;
        if (w->busy_us > pool->options.seconds * UINT64_C(1000000))
            snprintf(fault, sizeof fault, "passed the time limit of %u s", pool->options.seconds);
        else if (w->busy_us >= 2 * tick_us && resident_megabytes(w->pid) > pool->options.megabytes)
            snprintf(fault, sizeof fault, "passed the memory limit of %u MiB", pool->options.megabytes);
        if (*fault)
            lose(pool, w, fault);
    }
}

/* ---- Handing jobs out ---- */

void efc_pool_submit(efc_pool *pool, uint32_t job)
{
    EFC_PUSH(pool->queue, job);
}

static size_t waiting(const efc_pool *pool)
{
    return pool->queue.count - pool->taken;
}

static void transmit(worker *w)
{
    ssize_t sent =
        send(w->fd, w->outgoing.data + w->sent, w->outgoing.size - w->sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    w->sent += sent > 0 ? (size_t)sent : 0;
    if (w->sent == w->outgoing.size)
        efc_buf_truncate(&w->outgoing, w->sent = 0);
}

static void give(efc_pool *pool, worker *w)
{
    int error = w->pid ? 0 : start(pool, w);
    if (error && pool->busy)
        return;
    pool->busy += !w->job_count;
    uint32_t job = w->jobs[w->job_count++] = pool->queue.items[pool->taken++];
    if (error) {
        char fault[128];
        snprintf(fault, sizeof fault, "could not be started (%s)", strerror(error));
        finish_first(pool, w, (efc_outcome){.fault = fault});
        return;
    }
    size_t message = w->outgoing.size;
    efc_buf_extend(&w->outgoing, HEADER);
    pool->options.write_request(pool->options.user, job, &w->outgoing);
    seal(&w->outgoing, message);
    transmit(w);
}

/* Under make, the first busy worker is free and each further one needs a token. */
static bool may_wake_another(efc_pool *pool)
{
    if (!pool->options.jobserver || pool->busy <= pool->tokens)
        return true;
    bool acquired = efc_jobserver_try_acquire(pool->options.jobserver);
    pool->tokens += acquired;
    return acquired;
}

static void hand_out(efc_pool *pool)
{
    worker *end = pool->workers + pool->options.size;
    for (worker *w = pool->workers; w < end && waiting(pool); w++)
        if (!w->job_count && may_wake_another(pool))
            give(pool, w);
    /* The last few jobs go to whoever is free first. */
    for (worker *w = pool->workers; w < end && waiting(pool) > pool->busy; w++)
        if (w->job_count && w->job_count < DEPTH)
            give(pool, w);
    for (; pool->tokens && pool->tokens >= pool->busy; pool->tokens--)
        efc_jobserver_release(pool->options.jobserver);
}

void efc_pool_pump(efc_pool *pool, bool wait)
{
    hand_out(pool);
    if (!pool->busy)
        return;
    unsigned size = pool->options.size;
    for (unsigned i = 0; i < size; i++) {
        const worker *w = &pool->workers[i];
        pool->polled[i] =
            (struct pollfd){w->pid ? w->fd : -1, (short)(POLLIN | (w->outgoing.size ? POLLOUT : 0)), 0};
    }
    bool wants_token = pool->options.jobserver && waiting(pool) && pool->busy < size;
    pool->polled[size] =
        (struct pollfd){wants_token ? efc_jobserver_fd(pool->options.jobserver) : -1, POLLIN, 0};
    if (poll(pool->polled, size + 1, wait ? TICK_MS : 0) > 0) {
        for (unsigned i = 0; i < size; i++) {
            if (pool->polled[i].revents & POLLOUT)
                transmit(&pool->workers[i]);
            if (pool->polled[i].revents & ~POLLOUT)
                receive(pool, &pool->workers[i]);
        }
    }
    supervise(pool);
    hand_out(pool);
}
