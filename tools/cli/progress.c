// Draws the progress bar.
#include "cli/progress.h"

#include "common/basics.h"
#include "common/system.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    BAR_WIDTH = 24,
    REDRAW_NS = 100000000 // ten redraws a second look smooth and cost nothing
};

static struct {
    const char *label;
    uint64_t done, total;
    uint64_t start_ns, drawn_ns;
    bool on_terminal, visible;
} bar;

void progress_start(const char *label, uint64_t total)
{
    progress_erase();
    bar.label = label;
    bar.done = 0;
    bar.total = total;
    bar.start_ns = bar.drawn_ns = monotonic_ns();
    bar.on_terminal = system_stderr_is_terminal();
}

void progress_advance(void)
{
    static const char FILLED[BAR_WIDTH + 1] = "########################";
    bar.done++;
    const uint64_t now = monotonic_ns();
    if (!bar.on_terminal || now - bar.drawn_ns < REDRAW_NS)
        return;
    const double fraction = (double)bar.done / (double)bar.total;
    const double seconds_left = (double)(now - bar.start_ns) / 1e9 * (1 - fraction) / fraction;
    (void)fprintf(stderr, "\r%s [%-*.*s] %" PRIu64 "/%" PRIu64 ", %.0f s left\033[K", bar.label, BAR_WIDTH,
                  (int)(fraction * BAR_WIDTH), FILLED, bar.done, bar.total, seconds_left);
    bar.drawn_ns = now;
    bar.visible = true;
}

void progress_erase(void)
{
    if (bar.visible)
        (void)fputs("\r\033[K", stderr);
    bar.visible = false;
}
