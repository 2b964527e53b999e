/* The conditions of an experiment: what it ran on, and whether it had that to itself. */
#pragma once

#include "lab/run.h"

/* Before the first measurement: describes the machine and the environment, and warns of anything
 * that will spoil the results. `cores` are those of all the hosts. */
void machine_before(struct run *run, int most_ranks, int cores);

/* After the last: warns if other programs came along meanwhile. */
void machine_after(struct run *run);
