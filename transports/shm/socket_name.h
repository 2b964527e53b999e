/* Unix sockets with names in Linux's abstract namespace, which leave no file behind. */
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

struct socket_name {
    char digits[8]; /* the five that the kernel picks, as a string */
};

/* A new socket, bound to an unused name. */
int socket_with_name(int type, struct socket_name *name);

/* Fills in the address for a name, and gives its length. */
socklen_t socket_address(const struct socket_name *name, struct sockaddr_un *address);
