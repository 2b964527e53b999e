/* A queue of bytes that grows as needed: append at the back, drop from the front. A zeroed one is
 * empty. Dropped bytes stay where they are until the next append. */
#pragma once

#include <stddef.h>

struct bytes {
    char *front;
    size_t length;
    char *storage;
    size_t capacity;
};

void bytes_append(struct bytes *bytes, const void *data, size_t length);
void bytes_drop(struct bytes *bytes, size_t length);
void bytes_free(struct bytes *bytes);

/* Drops the first line and returns it, with a NUL for its newline; NULL if no line is whole. */
char *bytes_take_line(struct bytes *bytes);
