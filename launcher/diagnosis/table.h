/* The body of a report: who, in which call, and where, in columns. */
#pragma once

#include "support.h"

struct report_table {
    struct words cells;
};

/* `place` and `below`, whole lines to go under the row, may be empty. */
void table_add_row(struct report_table *table, const char *who, const char *what, const char *place,
                   const char *below);

/* Prints the table and frees it. */
void table_print(struct report_table *table);

/* "rank 3" or "ranks 0-2,5", for those marked in an array by rank. To be freed. */
char *name_ranks(const bool marked[]);
