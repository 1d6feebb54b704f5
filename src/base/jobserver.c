#include "base/jobserver.h"

#include "base/bytes.h"

#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TOKENS = 4096 };

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP};

struct efc_jobserver {
    int fd;
    bool was_withheld;
    pid_t owner;
    atomic_int held;
    char tokens[MOST_TOKENS]; /* make wants back the very bytes that it gave */
    struct sigaction before[EFC_COUNT(fatal_signals)];
};

/* Static, because a signal handler must reach it. */
static efc_jobserver client;

static void give_back(int count)
{
    for (; count > 0 && client.held > 0 && client.owner == getpid(); count--)
        if (write(client.fd, &client.tokens[--client.held], 1) != 1)
            return;
}

static void give_all_back(void)
{
    give_back(MOST_TOKENS);
}

static void restore_handlers(void)
{
    for (size_t i = 0; i < EFC_COUNT(fatal_signals); i++)
        sigaction(fatal_signals[i], &client.before[i], NULL);
}

static void on_signal(int number)
{
    give_all_back();
    restore_handlers();
    raise(number);
}

static void install_handlers(void)
{
    static bool registered;
    if (!registered)
        registered = atexit(give_all_back) == 0;
    struct sigaction action = {.sa_handler = on_signal};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < EFC_COUNT(fatal_signals); i++) {
        sigaction(fatal_signals[i], NULL, &client.before[i]);
        if (client.before[i].sa_handler != SIG_IGN)
            sigaction(fatal_signals[i], &action, NULL);
    }
}

/* The value of the last jobserver option. A backslash quotes a character, and variables follow "--". */
static void find_address(const char *flags, efc_buf *address)
{
    efc_buf word = {0};
    while (*(flags += strspn(flags, " \t"))) {
        efc_buf_truncate(&word, 0);
        for (; *flags && *flags != ' ' && *flags != '\t'; flags++) {
            flags += flags[0] == '\\' && flags[1];
            efc_buf_putc(&word, *flags);
        }
        const char *text = efc_buf_str(&word).data;
        if (strcmp(text, "--") == 0)
            break;
        if (efc_starts_with(text, "--jobserver-auth=") || efc_starts_with(text, "--jobserver-fds=")) {
            efc_buf_truncate(address, 0);
            efc_buf_puts(address, strchr(text, '=') + 1);
        }
    }
    efc_buf_free(&word);
}

static int open_fifo(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode))
        return -1;
    return open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

static int open_pipe(const char *address)
{
    char *rest, path[32];
    int read_end = (int)strtol(address, &rest, 10);
    int write_end = *rest == ',' ? (int)strtol(rest + 1, NULL, 10) : -1;
    /* Make closes the pipe for a recipe without '+', so these numbers may mean other files by now. */
    struct stat reading, writing;
    if (fstat(read_end, &reading) != 0 || fstat(write_end, &writing) != 0 || reading.st_ino != writing.st_ino)
        return -1;
    /* Opened anew, since O_NONBLOCK on the inherited descriptor would reach every other job too. */
    snprintf(path, sizeof path, "/proc/self/fd/%d", read_end);
    return open_fifo(path);
}

efc_jobserver *efc_jobserver_open(void)
{
    const char *flags = getenv("MAKEFLAGS");
    efc_buf found = {0};
    find_address(flags ? flags : "", &found);
    const char *address = efc_buf_str(&found).data;
    client.fd = efc_starts_with(address, "fifo:") ? open_fifo(address + strlen("fifo:")) : open_pipe(address);
    /* Negative numbers say that there is none for this process. */
    client.was_withheld = client.fd < 0 && isdigit((unsigned char)*address);
    efc_buf_free(&found);
    if (client.fd < 0)
        return NULL;
    client.owner = getpid();
    install_handlers();
    return &client;
}

bool efc_jobserver_was_withheld(void)
{
    return client.was_withheld;
}

int efc_jobserver_fd(const efc_jobserver *server)
{
    return server->fd;
}

/* A signal between moving a token and counting it would lose the token. */
static sigset_t block_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

bool efc_jobserver_try_acquire(efc_jobserver *server)
{
    sigset_t before = block_signals();
    bool acquired = server->held < MOST_TOKENS && read(server->fd, &server->tokens[server->held], 1) == 1;
    server->held += acquired;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return acquired;
}

static void release(int count)
{
    sigset_t before = block_signals();
    give_back(count);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void efc_jobserver_release(efc_jobserver *server)
{
    if (server)
        release(1);
}

void efc_jobserver_close(efc_jobserver *server)
{
    if (!server)
        return;
    release(MOST_TOKENS);
    server->held = 0;
    restore_handlers();
    close(server->fd);
}
