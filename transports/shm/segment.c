/* The memory that a host's ranks share is one memfd: a file with no name, so there is nothing to
 * clean up however the job ends, and the size of /dev/shm does not matter.
 *
 * Our mpiexec makes it and the ranks inherit it. Under another launcher the host's first rank makes
 * it, and hands the descriptor to the others over a Unix socket. */
#include "transports/shm/segment.h"

#include "base/job.h"
#include "transports/shm/socket_name.h"

#include <errno.h>
#include <stdalign.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A message of one byte, with a descriptor attached. */
struct parcel {
    struct msghdr message;
    struct iovec payload;
    char byte;
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static struct msghdr *parcel_init(struct parcel *parcel)
{
    *parcel = (struct parcel){
        .message = {.msg_iov = &parcel->payload,
                    .msg_iovlen = 1,
                    .msg_control = parcel->control,
                    .msg_controllen = sizeof parcel->control},
        .payload = {&parcel->byte, 1},
    };
    return &parcel->message;
}

/* Anyone may connect to an abstract socket, or listen on one. */
static bool is_same_user(int connection)
{
    struct ucred other;

    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &other, &(socklen_t){sizeof other}) ==
               0 &&
           other.uid == geteuid();
}

static bool send_descriptor(int connection, int fd)
{
    struct parcel parcel;
    struct cmsghdr *attachment = CMSG_FIRSTHDR(parcel_init(&parcel));

    attachment->cmsg_len = CMSG_LEN(sizeof fd);
    attachment->cmsg_level = SOL_SOCKET;
    attachment->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(attachment), &fd, sizeof fd);
    return sendmsg(connection, &parcel.message, MSG_NOSIGNAL) == 1;
}

static int make_and_hand_out(void)
{
    struct socket_name name;
    int fd = memfd_create("glass-shm", MFD_CLOEXEC),
        listener = socket_with_name(SOCK_STREAM, &name);

    if (fd < 0 || listen(listener, SOMAXCONN) != 0)
        job_fail("shm: cannot make shared memory: %m");
    job_publish("shm", name.digits);
    job_fence();
    for (int served = 1; served < job.local_size;) {
        int connection = TEMP_FAILURE_RETRY(accept4(listener, NULL, NULL, SOCK_CLOEXEC));
        if (connection < 0)
            job_fail("shm: cannot accept a rank of this host: %m");
        served += is_same_user(connection) && send_descriptor(connection, fd);
        close(connection);
    }
    close(listener);
    return fd;
}

static int fetch_from_first_rank(void)
{
    int first = 0, fd, connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    char published[JOB_VALUE_MAX];
    struct socket_name name;
    struct sockaddr_un address;
    struct parcel parcel;

    while (job.host_of[first] != job.host_of[job.rank])
        first++;
    job_fence();
    job_lookup(first, "shm", published);
    memcpy(name.digits, published, sizeof name.digits);

    socklen_t length = socket_address(&name, &address);
    if (connection < 0 || connect(connection, (struct sockaddr *)&address, length) != 0 ||
        !is_same_user(connection) ||
        TEMP_FAILURE_RETRY(recvmsg(connection, parcel_init(&parcel), MSG_CMSG_CLOEXEC)) != 1 ||
        !CMSG_FIRSTHDR(&parcel.message))
        job_fail("shm: rank %d is said to share this host, but gave no shared memory (%m); "
                 "try GLASS_TRANSPORT=tcp",
                 first);
    memcpy(&fd, CMSG_DATA((struct cmsghdr *)parcel.control), sizeof fd);
    close(connection);
    return fd;
}

void *segment_map(size_t bytes, bool shared)
{
    int fd = job_descriptor("GLASS_SHM_FD");

    if (shared && fd < 0)
        fd = job.local_rank == 0 ? make_and_hand_out() : fetch_from_first_rank();
    /* Every rank sets the same size, so none has to wait for another. */
    if (shared && ftruncate(fd, (off_t)bytes) != 0)
        job_fail("shm: cannot get %zu bytes of shared memory: %m", bytes);

    void *memory =
        shared ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
               : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        job_fail("shm: cannot map %zu bytes of shared memory: %m", bytes);
    if (fd >= 0)
        close(fd);
    return memory;
}
