/* Carrying mpiexec's standard input to rank 0, where the rank cannot simply inherit it: on another
 * host, or from a terminal, which only the foreground process group may read. */
#pragma once

/* Sends rank 0 the next block, when there is one. Call it again when that has been taken, so that
 * no more than a block is read ahead. */
void input_send_next(void);
