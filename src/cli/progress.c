#include "cli/progress.h"

#include "base/system.h"

#include <inttypes.h>
#include <stdio.h>

enum { BAR_WIDTH = 24, BAR_PERIOD_US = 100 * 1000, LINE_PERIOD_US = 2000 * 1000 };

static uint64_t period(const efc_progress *progress)
{
    return progress->on_terminal ? BAR_PERIOD_US : LINE_PERIOD_US;
}

efc_progress efc_progress_begin(void)
{
    efc_progress progress = {.on_terminal = efc_stderr_is_terminal(), .start_us = efc_now_us()};
    progress.due_us = progress.start_us + period(&progress);
    return progress;
}

void efc_progress_show(void *progress, double share, uint64_t compiled)
{
    efc_progress *p = progress;
    uint64_t now = efc_now_us();
    if (now < p->due_us)
        return;
    p->due_us = now + period(p);
    p->share = share > p->share ? share : p->share; /* finding more programs must not move the bar back */

    char status[96];
    int length = snprintf(status, sizeof status, "%3.0f%%  %" PRIu64 " compiled", p->share * 100, compiled);
    if (p->share > 0.01)
        snprintf(status + length, sizeof status - (size_t)length, ", about %.0f s left",
                 (double)(now - p->start_us) / 1e6 * (1 - p->share) / p->share + 0.5);
    if (!p->on_terminal) {
        puts(status);
        fflush(stdout);
        return;
    }
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < p->share * BAR_WIDTH ? '#' : '-';
    fprintf(stderr, "\r[%s] %s\033[K", bar, status);
    p->has_bar = true;
}

void efc_progress_end(efc_progress *progress)
{
    if (progress->has_bar)
        fputs("\r\033[K", stderr);
    progress->has_bar = false;
}
