#include "transports/verbs/port.h"

#include "base/job.h"
#include "base/settings.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>

enum { HOP_LIMIT = 64 };

static bool is_roce(const struct port *port)
{
    return port->attributes.link_layer == IBV_LINK_LAYER_ETHERNET;
}

/* RoCE v2 can cross routers and v1 cannot, and a link-local address is the last resort. */
static int merit(const struct ibv_gid_entry *entry)
{
    struct in6_addr address;

    memcpy(&address, entry->gid.raw, sizeof address);
    return 1 + IN6_IS_ADDR_V4MAPPED(&address) + 2 * !IN6_IS_ADDR_LINKLOCAL(&address) +
           4 * (entry->gid_type == IBV_GID_TYPE_ROCE_V2);
}

static void choose_gid(struct port *port)
{
    int64_t wanted = setting_number(SETTING_VERBS_GID, is_roce(port) ? -1 : 0);
    struct ibv_gid_entry entry;
    char all[1024] = "";
    int best = 0;

    for (int index = 0; index < port->attributes.gid_tbl_len && index <= UINT8_MAX; index++) {
        if (ibv_query_gid_ex(port->context, port->number, index, &entry, 0) != 0)
            continue;
        snprintf(all + strlen(all), sizeof all - strlen(all), " %d", index);
        if (wanted < 0 ? merit(&entry) > best : index == wanted) {
            best = merit(&entry);
            port->gid_index = index;
            port->address.gid = entry.gid;
        }
    }
    if (!best)
        job_fail("verbs: looked for GID %s on port %d of %s, whose table has:%s",
                 wanted < 0 ? "any" : setting_text(SETTING_VERBS_GID) ?: "0", port->number,
                 ibv_get_device_name(port->context->device), *all ? all : " none");
}

/* Looks for the wanted port on one device, and describes to `seen` whatever else it finds. */
static bool open_on(struct ibv_device *device, struct port *port, FILE *seen)
{
    const char *name = ibv_get_device_name(device), *wanted = setting_text(SETTING_VERBS_DEVICE);
    struct ibv_device_attr attributes;

    if (device->transport_type != IBV_TRANSPORT_IB) {
        fprintf(seen, " %s (neither InfiniBand nor RoCE; try ofi:verbs)", name);
        return false;
    }
    port->context = ibv_open_device(device);
    if (!port->context) {
        fprintf(seen, " %s (cannot be opened: %m)", name);
        return false;
    }
    int count = ibv_query_device(port->context, &attributes) == 0 ? attributes.phys_port_cnt : 0;
    for (int number = 1; number <= count; number++) {
        if (ibv_query_port(port->context, number, &port->attributes) != 0)
            continue;
        port->number = number;
        if (port->attributes.state == IBV_PORT_ACTIVE && (!wanted || strcmp(wanted, name) == 0) &&
            number == setting_number(SETTING_VERBS_PORT, number))
            return true;
        fprintf(seen, " %s port %d (%s)", name, number, ibv_port_state_str(port->attributes.state));
    }
    ibv_close_device(port->context);
    return false;
}

struct port port_open(void)
{
    struct ibv_device **devices = ibv_get_device_list(NULL);
    char all[1024] = "";
    FILE *seen = fmemopen(all, sizeof all, "w");
    struct port port = {0};
    bool found = false;

    for (int i = 0; devices && devices[i] && !found; i++)
        found = open_on(devices[i], &port, seen);
    fclose(seen);
    if (!found)
        job_fail("verbs: looked for an active port (device: %s, port: %s); this host has:%s",
                 setting_text(SETTING_VERBS_DEVICE) ?: "any",
                 setting_text(SETTING_VERBS_PORT) ?: "any",
                 *all ? all : " no RDMA device. Try --transport shm,tcp");
    ibv_free_device_list(devices);

    port.address.lid = port.attributes.lid;
    port.address.mtu = port.attributes.active_mtu;
    choose_gid(&port);
    return port;
}

struct ibv_ah_attr port_path_to(const struct port *port, const struct port_address *peer)
{
    return (struct ibv_ah_attr){
        .port_num = port->number,
        .dlid = peer->lid,
        .is_global = is_roce(port) || port->attributes.flags & IBV_QPF_GRH_REQUIRED ||
                     setting_text(SETTING_VERBS_GID),
        .grh = {.dgid = peer->gid, .sgid_index = port->gid_index, .hop_limit = HOP_LIMIT},
    };
}
