/* Cells: room for one body each, which travel with the packets.
 *
 * The cheapest lines for a core to write are those that it has just read. So a reader does not give
 * a cell back. It keeps it, and sends its own next body in it, to anyone. Where ranks answer or
 * exchange, the same few cells go to and fro, and each line crosses between the cores once for each
 * message instead of twice.
 *
 * A rank that only sends soon holds none, and uses the reader's pool. So no rank ever waits for a
 * cell, and none need be returned. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { CACHE_LINE = 64 };
enum { CELL_BYTES = 16 << 10, CELLS_PER_RANK = 8, NO_CELL = -1 };

/* One rank's private view of the host's cells. */
struct cells {
    char *memory;  /* shared: every cell, end to end */
    int32_t *held; /* a stack, so that the warmest is used first */
    int held_count;
};

size_t cells_bytes(int rank_count);
struct cells cells_deal(char *memory, int rank_count, int rank);
void cells_free(struct cells *cells);

int32_t cell_next(const struct cells *cells); /* the one to use, or NO_CELL */
void cell_give_away(struct cells *cells, const void *body, size_t length); /* that one, filled */
void cell_keep(struct cells *cells, int32_t cell);
char *cell_memory(const struct cells *cells, int32_t cell);
