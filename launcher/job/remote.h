/* The link to the agent on another host. */
#pragma once

#include "command/options.h"

struct remote;

typedef void remote_handler(void *context, const struct message *message);

/* Starts the agent, without waiting for it. `handler` gets the host's messages, checked. If the
 * link fails it gets MESSAGE_FAILED; whatever happens, MESSAGE_FINISHED is its last. */
struct remote *remote_open(const char *host, const struct options *options, int job_size,
                           remote_handler *handler, void *context);
void remote_send(struct remote *remote, const struct message *message);

/* What to add to that host's CLOCK_MONOTONIC to get ours, in nanoseconds. */
int64_t remote_clock_offset(const struct remote *remote);
