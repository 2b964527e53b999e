/* Choosing a port of an RDMA device, and the address by which peers reach it. */
#pragma once

#include <infiniband/verbs.h>

/* InfiniBand switches route by LID. RoCE has none, and uses the GID, which is an IP address. */
struct port_address {
    union ibv_gid gid;
    uint16_t lid;
    uint8_t mtu; /* an enum ibv_mtu */
};

struct port {
    struct ibv_context *context;
    uint8_t number, gid_index;
    struct ibv_port_attr attributes;
    struct port_address address;
};

/* The one that the settings name, or the first that is active. Ends the job if there is none. */
struct port port_open(void);

struct ibv_ah_attr port_path_to(const struct port *port, const struct port_address *peer);
