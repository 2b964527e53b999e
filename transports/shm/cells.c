#include "transports/shm/cells.h"

#include "base/memory.h"

#include <string.h>

size_t cells_bytes(int rank_count)
{
    return (size_t)rank_count * CELLS_PER_RANK * CELL_BYTES;
}

struct cells cells_deal(char *memory, int rank_count, int rank)
{
    struct cells cells = {.held = allocate_array(rank_count, CELLS_PER_RANK * sizeof *cells.held)};

    cells.memory = memory;
    for (int i = 0; i < CELLS_PER_RANK; i++)
        cell_keep(&cells, rank * CELLS_PER_RANK + i);
    return cells;
}

void cells_free(struct cells *cells)
{
    free(cells->held);
}

int32_t cell_next(const struct cells *cells)
{
    return cells->held_count > 0 ? cells->held[cells->held_count - 1] : NO_CELL;
}

/* Moves a line from this core's cache to the shared one, where a reader gets it sooner. An x86
 * that does not know the instruction ignores it. */
static void demote(const char *line)
{
#ifdef __x86_64__
    __asm__ volatile("cldemote %0" : : "m"(*line) : "memory");
#else
    (void)line;
#endif
}

void cell_give_away(struct cells *cells, const void *body, size_t length)
{
    enum { LARGEST_DEMOTED = 1024 }; /* more holds up the writer for longer than it saves */
    char *memory = cell_memory(cells, cells->held[--cells->held_count]);

    memcpy(memory, body, length);
    for (size_t done = 0; done < length && length <= LARGEST_DEMOTED; done += CACHE_LINE)
        demote(memory + done);
}

void cell_keep(struct cells *cells, int32_t cell)
{
    cells->held[cells->held_count++] = cell;
}

char *cell_memory(const struct cells *cells, int32_t cell)
{
    return cells->memory + (size_t)cell * CELL_BYTES;
}
