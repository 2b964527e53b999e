#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Maps zeroed memory that all ranks of this host share, or that this rank has to itself. Every rank
 * of the job must call it, with the same `shared`. */
void *segment_map(size_t bytes, bool shared);
