/* `mpiexec --agent`: a host for an mpiexec on another machine. */
#pragma once

/* Serves the frames on standard input until they end, and returns an exit status. */
int agent_run(void);
