/* Places in a Python or Julia program.
 *
 * The return address of a call from such a program lies in a binding, or in code that was compiled
 * a moment ago, and tells the user nothing. So the rank asks the interpreter for the line, and the
 * address of that line's text stands in for the return address from then on (lines.h). */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* This process is an interpreter that our mpiexec started. */
bool script_is_running(void);

/* What stands for the place of the call that is beginning. It is `caller` itself if that is in
 * code which the user compiled. Julia's answer may let go of the lock. */
const void *script_caller(const void *caller, bool wants_every_line);

/* For a signal handler: tells mpiexec the line at which this thread, with these return addresses,
 * was interrupted. It says nothing if the thread was in code that the user compiled. */
void script_say_interrupted(const uintptr_t frames[], int count);

/* An interpreter may have taken the signals of a crash for itself. `report` still gets its turn. */
void script_share_crashes(const struct sigaction *report);
