/* Reading and writing that never block. Neither a reader nor a writer closes its descriptor, since
 * one of each may share a socket. */
#pragma once

#include "io/bytes.h"
#include "io/loop.h"

struct reader {
    struct watch watch;
    struct bytes bytes; /* read, and not yet used */
    bool ended;         /* nothing more will come */
};

/* `ready` is called when there is something to read, and should call reader_fill. */
void reader_start(struct reader *reader, int fd, callback *ready, void *context);

/* Reads once, and returns the number of new bytes: 0 if there are none now, or at the end. */
size_t reader_fill(struct reader *reader);
void reader_stop(struct reader *reader);

struct writer {
    struct watch watch;
    struct bytes backlog; /* what the descriptor had no room for */
    bool ended;           /* the other side has gone, and whatever is written is dropped */
    callback *caught_up;  /* optional: called whenever the backlog has been cleared */
};

void writer_start(struct writer *writer, int fd, callback *caught_up);

/* Queueing only appends to the backlog; flushing writes as much as fits, and the rest later. */
void writer_queue(struct writer *writer, const void *data, size_t length);
void writer_flush(struct writer *writer);
void writer_stop(struct writer *writer);
