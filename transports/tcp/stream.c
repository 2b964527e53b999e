#include "transports/tcp/stream.h"

#include "base/job.h"
#include "base/memory.h"
#include "transports/tcp/frames.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

/* Room for the largest frame, and a little of the next. */
enum { INPUT_BYTES = TCP_MAX_BODY + 4096 };

static void watch(struct stream *stream, int operation, bool for_room)
{
    struct epoll_event event = {.events = EPOLLIN | (for_room ? EPOLLOUT : 0), .data.ptr = stream};

    stream->wants_room = for_room;
    if (epoll_ctl(stream->poller, operation, stream->fd, &event) != 0)
        job_fail("tcp: cannot watch a socket: %m");
}

void stream_open(struct stream *stream, int fd, int poller)
{
    *stream = (struct stream){.fd = fd, .poller = poller, .input = allocate(INPUT_BYTES)};
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    watch(stream, EPOLL_CTL_ADD, false);
}

void stream_close(struct stream *stream)
{
    /* Closing alone would leave it in the set while a forked child still has it open. */
    watch(stream, EPOLL_CTL_DEL, false);
    close(stream->fd);
    free(stream->input);
    free(stream->output);
}

/* The bytes that a system call moved. */
static size_t outcome(struct stream *stream, ssize_t result)
{
    if (result < 0 && errno != EAGAIN && errno != EINTR && !stream->broken)
        stream->broken = strerror(errno);
    return result < 0 ? 0 : result;
}

static size_t receive(struct stream *stream, char *to, size_t length)
{
    ssize_t got = recv(stream->fd, to, length, 0);

    if (got == 0 && !stream->broken)
        stream->broken = "closed by the other side";
    return outcome(stream, got);
}

bool stream_fill(struct stream *stream)
{
    if (stream->start > 0) {
        stream->end -= stream->start;
        memmove(stream->input, stream->input + stream->start, stream->end);
        stream->start = 0;
    }
    size_t got = receive(stream, stream->input + stream->end, INPUT_BYTES - stream->end);
    stream->end += got;
    return got > 0;
}

size_t stream_read(struct stream *stream, char *to, size_t length)
{
    if (stream->start == stream->end)
        return receive(stream, to, length);
    length = smaller(length, stream->end - stream->start);
    memcpy(to, stream->input + stream->start, length);
    stream->start += length;
    return length;
}

static size_t total_length(const struct iovec parts[], int count)
{
    size_t total = 0;

    for (int i = 0; i < count; i++)
        total += parts[i].iov_len;
    return total;
}

static size_t transmit(struct stream *stream, struct iovec parts[], int count)
{
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = count};
    ssize_t result = count == 1 ? send(stream->fd, parts->iov_base, parts->iov_len, MSG_NOSIGNAL)
                                : sendmsg(stream->fd, &message, MSG_NOSIGNAL);
    size_t sent = outcome(stream, result);

    if (sent < total_length(parts, count) && !stream->wants_room)
        watch(stream, EPOLL_CTL_MOD, true);
    return sent;
}

static bool flush(struct stream *stream)
{
    if (stream->output_length == 0)
        return true;

    size_t sent = transmit(stream, &(struct iovec){stream->output, stream->output_length}, 1);
    stream->output_length -= sent;
    memmove(stream->output, stream->output + sent, stream->output_length);
    return stream->output_length == 0;
}

size_t stream_write_some(struct stream *stream, struct iovec parts[], int count)
{
    return flush(stream) ? transmit(stream, parts, count) : 0;
}

bool stream_write_all(struct stream *stream, struct iovec parts[], int count)
{
    size_t sent = stream_write_some(stream, parts, count), total = total_length(parts, count);

    if (sent == 0 || sent == total)
        return sent == total;

    stream->output = reallocate(stream->output, total - sent, 1);
    for (int i = 0; i < count; i++) {
        size_t skip = smaller(sent, parts[i].iov_len), keep = parts[i].iov_len - skip;
        if (keep > 0)
            memcpy(stream->output + stream->output_length, (char *)parts[i].iov_base + skip, keep);
        stream->output_length += keep;
        sent -= skip;
    }
    return true;
}

void stream_resume(struct stream *stream)
{
    if (flush(stream))
        watch(stream, EPOLL_CTL_MOD, false);
}
