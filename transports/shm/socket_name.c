#include "transports/shm/socket_name.h"

#include "base/job.h"

#include <string.h>

/* unix(7), "Autobind feature": bind with no path, and the kernel picks a null byte and five hex
 * digits. */
enum { NAME_DIGITS = 5 };

int socket_with_name(int type, struct socket_name *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t length = sizeof address;
    int fd = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);

    if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof address.sun_family) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &length) != 0)
        job_fail("shm: cannot make a Unix socket: %m");
    *name = (struct socket_name){0};
    memcpy(name->digits, address.sun_path + 1, NAME_DIGITS);
    return fd;
}

socklen_t socket_address(const struct socket_name *name, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    memcpy(address->sun_path + 1, name->digits, NAME_DIGITS);
    return offsetof(struct sockaddr_un, sun_path) + 1 + NAME_DIGITS;
}
