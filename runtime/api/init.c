/* Starting and ending MPI. */
#include "api/api.h"

#include "base/job.h"
#include "base/lock.h"

#include <pthread.h>

static int thread_level;
static pthread_t main_thread;

static void start_mpi(int level)
{
    if (current_phase() != BEFORE_INIT) {
        error_set(MPI_ERR_OTHER, "MPI can be initialised only once");
        return;
    }
    job_join();
    thread_level = level;
    main_thread = pthread_self();
    if (level == MPI_THREAD_MULTIPLE)
        lock_enable();
    enter_phase(RUNNING);
}

int MPI_Init(int *argc, char ***argv)
{
    BEGIN_ANYTIME_CALL();
    (void)argc, (void)argv;
    start_mpi(MPI_THREAD_SINGLE);
    return end_call();
}
