#pragma once

/* Has a crash tell mpiexec where it happened. A signal that the program handles is left to it. */
void crash_watch(void);
