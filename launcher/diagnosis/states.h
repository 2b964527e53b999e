#pragma once

#include <stdbool.h>

/* Prints where each rank is, one row for all ranks in the same state; or just where one is. */
void print_states(bool with_queues);
void print_state_of(int rank);
