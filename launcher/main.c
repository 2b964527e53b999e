/* mpiexec. Start with message.h, which says how it is divided. */
#include "diagnosis/diagnosis.h"
#include "host/agent.h"
#include "io/loop.h"
#include "io/process.h"
#include "job/job.h"
#include "trace/trace.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const struct observer *const observers[] = {
    &diagnosis_observer,
    &trace_observer,
    NULL,
};

/* If one of 0, 1 and 2 were closed, the next descriptor that we open would take its place. */
static void open_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

int main(int argc, char **argv)
{
    static struct options options;

    open_standard_descriptors();
    loop_open();
    processes_open();
    if (argc == 2 && strcmp(argv[1], "--agent") == 0)
        return agent_run();
    options_parse(&options, argv + 1);
    trace_name_job(&options);
    return job_run(&options, observers);
}
