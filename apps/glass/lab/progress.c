#include "lab/progress.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24 };

static bool shown;

void progress_show(double fraction, const char *activity)
{
    static gint64 start;
    char left[32] = "";

    if (!isatty(STDERR_FILENO))
        return;
    if (fraction <= 0)
        start = g_get_monotonic_time();
    double spent = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    if (fraction >= 0.03)
        snprintf(left, sizeof left, ", %.0f s left", spent / fraction - spent);

    g_autofree char *bar = g_strnfill((gsize)(fraction * BAR_WIDTH), '#');
    fprintf(stderr, "\r\033[K[%-*s] %.0f%%%s: %.32s", BAR_WIDTH, bar, 100 * fraction, left,
            activity);
    shown = true;
}

void progress_wipe(void)
{
    if (shown)
        fputs("\r\033[K", stderr);
    shown = false;
}
