/* Memory that is wanted again and again, in all sizes. What is given back is kept, up to a limit.
 * That spares a small request a malloc, and a large one the page faults of fresh memory, which cost
 * more than moving the data does. */
#pragma once

#include <stddef.h>

/* How much a request for `size` bytes really gets: usually the next power of two. */
size_t spare_size(size_t size);

void *spare_take(size_t size);
void spare_give(void *memory, size_t size);
