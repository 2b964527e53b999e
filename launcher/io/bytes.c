/* A queue of bytes. When the back reaches the end of the storage, the contents move to storage of
 * twice their size, so each byte is moved a constant number of times on average. */
#include "io/bytes.h"

#include "support.h"

#include <stdlib.h>
#include <string.h>

static void make_room(struct bytes *bytes, size_t more)
{
    size_t capacity = 2 * bytes->length + more;
    char *storage = allocate(capacity);

    if (bytes->length)
        memcpy(storage, bytes->front, bytes->length);
    free(bytes->storage);
    bytes->front = bytes->storage = storage;
    bytes->capacity = capacity;
}

void bytes_append(struct bytes *bytes, const void *data, size_t length)
{
    if (length == 0)
        return;
    if (bytes->length == 0)
        bytes->front = bytes->storage;
    if (!bytes->storage ||
        (size_t)(bytes->front - bytes->storage) + bytes->length + length > bytes->capacity)
        make_room(bytes, length);
    memcpy(bytes->front + bytes->length, data, length);
    bytes->length += length;
}

void bytes_drop(struct bytes *bytes, size_t length)
{
    if (length == 0)
        return;
    bytes->front += length;
    bytes->length -= length;
}

void bytes_free(struct bytes *bytes)
{
    free(bytes->storage);
    *bytes = (struct bytes){0};
}

char *bytes_take_line(struct bytes *bytes)
{
    char *line = bytes->front;
    char *newline = bytes->length ? memchr(line, '\n', bytes->length) : NULL;

    if (!newline)
        return NULL;
    *newline = '\0';
    bytes_drop(bytes, newline + 1 - line);
    return line;
}
