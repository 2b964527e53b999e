/* A short cut for a blocking receive, which a first reading can skip. */
#pragma once

#include "p2p/p2p.h"

/* If this gives false, it has changed nothing. */
bool try_receive_directly(struct buffer data, struct address from, MPI_Status *status);
bool try_probe_directly(struct address from, bool wait, MPI_Status *status);
