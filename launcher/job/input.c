/* Standard input, on its way to rank 0. */
#include "job/input.h"

#include "io/loop.h"
#include "job/cluster.h"

#include <errno.h>
#include <unistd.h>

static const double BACKGROUND_RETRY_SECONDS = 0.2;

static void on_readable(void *unused);
static struct watch watch = {STDIN_FILENO, READABLE, on_readable, NULL, false};
static struct timer later;

static void on_retry(void *unused)
{
    (void)unused;
    input_send_next();
}

static void on_readable(void *unused)
{
    static char block[1 << 16];
    pid_t foreground = tcgetpgrp(STDIN_FILENO);

    (void)unused;
    watch_stop(&watch);
    if (foreground > 0 && foreground != getpgrp()) {
        /* After `mpiexec ... &` the typing is meant for the shell, and reading would stop us. */
        timer_start(&later, BACKGROUND_RETRY_SECONDS, on_retry, NULL);
        return;
    }
    ssize_t length = read(STDIN_FILENO, block, sizeof block);
    if (length < 0 && errno == EAGAIN)
        input_send_next();
    else
        cluster_send(&(struct message){MESSAGE_INPUT, 0, 0, block, length < 0 ? 0 : length});
}

void input_send_next(void)
{
    if (!watch_start(&watch))
        timer_start(&later, 0, on_readable, NULL);
}
