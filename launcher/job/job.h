/* The part of the launcher that decides. */
#pragma once

#include "command/options.h"
#include "job/observer.h"

/* Runs the job to its end and returns mpiexec's exit status. `observers` ends with NULL. */
int job_run(struct options *options, const struct observer *const *observers);
