/* Reading and writing that never block. A writer's watch is active only while it has a backlog. */
#include "io/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void reader_start(struct reader *reader, int fd, callback *ready, void *context)
{
    *reader = (struct reader){.watch = {fd, READABLE, ready, context, false}};
    fcntl(fd, F_SETFL, O_NONBLOCK);
    watch_start(&reader->watch);
}

size_t reader_fill(struct reader *reader)
{
    static char block[1 << 16]; /* shared, so that a quiet rank costs no buffer */

    if (reader->ended)
        return 0;
    ssize_t length = read(reader->watch.fd, block, sizeof block);
    if (length > 0) {
        bytes_append(&reader->bytes, block, length);
        return length;
    }
    if (length == 0 || errno != EAGAIN) {
        reader->ended = true;
        watch_stop(&reader->watch);
    }
    return 0;
}

void reader_stop(struct reader *reader)
{
    reader->ended = true;
    watch_stop(&reader->watch);
    bytes_free(&reader->bytes);
}

static void on_writable(void *writer)
{
    writer_flush(writer);
}

void writer_start(struct writer *writer, int fd, callback *caught_up)
{
    *writer = (struct writer){.watch = {fd, WRITABLE, on_writable, writer, false},
                              .caught_up = caught_up};
    fcntl(fd, F_SETFL, O_NONBLOCK);
}

void writer_queue(struct writer *writer, const void *data, size_t length)
{
    if (!writer->ended)
        bytes_append(&writer->backlog, data, length);
}

void writer_flush(struct writer *writer)
{
    struct bytes *backlog = &writer->backlog;

    while (backlog->length) {
        ssize_t written = write(writer->watch.fd, backlog->front, backlog->length);

        if (written >= 0) {
            bytes_drop(backlog, written);
        } else if (errno == EAGAIN) {
            watch_start(&writer->watch);
            return;
        } else {
            writer_stop(writer);
        }
    }
    watch_stop(&writer->watch);
    if (writer->caught_up)
        writer->caught_up(writer);
}

void writer_stop(struct writer *writer)
{
    writer->ended = true;
    watch_stop(&writer->watch);
    bytes_free(&writer->backlog);
}
