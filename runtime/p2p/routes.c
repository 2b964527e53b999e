#include "p2p/routes.h"

#include "base/settings.h"
#include "p2p/plugin.h"
#include "transports/link/link.h"

#include <poll.h>
#include <string.h>
#include <strings.h>

enum { LOST_PEER_PATIENCE_MS = 3000 };

struct routes routes;

static bool shares_memory, goodbyes_expected;

static void report_lost(int peer, const char *reason)
{
    if (goodbyes_expected)
        return;
    /* Most likely the peer has died. The launcher knows how, so let it speak first. */
    poll(NULL, 0, LOST_PEER_PATIENCE_MS);
    job_fail("the %s connection to rank %d is broken: %s", routes.network->name, peer, reason);
}

static const struct services services = {&job,       job_publish, job_fence,
                                         job_lookup, job_fail,    report_lost};

/* The setting is "auto", "shm", "NETWORK" or "shm,NETWORK". Gives the network, or NULL. */
static const char *parse_choice(const char *choice)
{
    if (!choice || strcasecmp(choice, "auto") == 0)
        choice = "shm,tcp";
    shares_memory = strncasecmp(choice, "shm", 3) == 0;
    if (!shares_memory)
        return choice;
    if (job.local_size == job.size)
        return NULL;
    if (choice[3] != ',')
        job_fail("the shm transport cannot reach the other hosts of this job; try shm,tcp");
    return choice + 4;
}

static const struct transport *network_named(const char *name)
{
    if (strcasecmp(name, "tcp") == 0)
        return &tcp_transport;
    return plugin_load(strcasecmp(name, "verbs") == 0 ? "verbs" : "ofi");
}

void routes_open(void)
{
    const char *network = parse_choice(setting_text(SETTING_TRANSPORT));
    const char *colon = network ? strchr(network, ':') : NULL;
    struct link_speed speed;

    routes.network = network ? network_named(network) : NULL;
    routes.local = true;
    if (setting_text(SETTING_LINK) && !parse_link(setting_text(SETTING_LINK), &speed)) {
        routes.local = network != NULL;
        routes.network = link_over(network ? routes.network : &shm_transport, speed);
    }
    routes.descriptors[0] =
        routes.local ? shm_transport.open(&services, shares_memory ? NULL : "self") : -1;
    routes.descriptors[1] =
        routes.network ? routes.network->open(&services, colon ? colon + 1 : NULL) : -1;
}

const struct transport *route_to(int peer)
{
    bool is_near = shares_memory ? job.host_of[peer] == job.host_of[job.rank] : peer == job.rank;

    return is_near && routes.local ? &shm_transport : routes.network;
}

void routes_expect_goodbyes(void)
{
    goodbyes_expected = true;
}

void routes_close(void)
{
    if (routes.network)
        routes.network->close();
    if (routes.local)
        shm_transport.close();
}
