/* The hosts of the Slurm allocation that mpiexec runs in, if it runs in one. */
#pragma once

#include "command/host_list.h"

#include <stdbool.h>

bool in_slurm_allocation(void);

/* Appends the allocation's nodes, each with its number of tasks as slots. */
void slurm_read_hosts(struct host_list *list);

/* Sets the slots of `list` from a text like SLURM_TASKS_PER_NODE's: "2(x3),1" is 2, 2, 2 and 1.
 * False if the text is malformed, or is for another number of nodes. */
bool slurm_parse_counts(struct host_list *list, const char *text);
