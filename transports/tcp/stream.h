/* A non-blocking socket with a buffer each way. One read takes in as many frames as have arrived,
 * and a frame that the kernel takes only in part is finished later. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/uio.h>

struct stream {
    int fd;
    int poller;         /* the epoll set that watches it, with this struct as the event's data */
    bool wants_room;    /* it is watched for writing too */
    const char *broken; /* why, once it is */
    char *input;
    size_t start, end; /* the unread part of `input` */
    char *output;      /* the rest of a frame */
    size_t output_length;
};

void stream_open(struct stream *stream, int fd, int poller);
void stream_close(struct stream *stream);

/* Reads what has arrived into `input`, and says whether there was any. */
bool stream_fill(struct stream *stream);

/* Reads up to `length` bytes, from `input` or else from the socket straight into place. */
size_t stream_read(struct stream *stream, char *to, size_t length);

/* Writes as much as the kernel will take now, which is nothing while an earlier frame is
 * unfinished. If that is not all, the poller will report when there is room. */
size_t stream_write_some(struct stream *stream, struct iovec parts[], int count);

/* Takes all of the parts, or none. */
bool stream_write_all(struct stream *stream, struct iovec parts[], int count);

/* For when the poller reports room. */
void stream_resume(struct stream *stream);
