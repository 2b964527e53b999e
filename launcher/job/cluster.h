/* The hosts of the job, near and far, behind one way to send to them. */
#pragma once

#include "job/placement.h"

/* Completes the options' lists of hosts, and places the ranks on them. */
struct placement cluster_place(struct options *options);

/* Reaches every host, and starts the ranks once all have answered. `to_job` gets what concerns the
 * job; a lost host arrives as MESSAGE_FAILED. Calls loop_quit when all hosts are finished. */
void cluster_start(const struct options *options, const struct placement *placement,
                   message_handler *to_job);

/* To the host of message->rank, or to every host for ALL_RANKS. */
void cluster_send(const struct message *message);
void cluster_stop(void);

/* Lets hosts send more output, if there is room for it. */
void cluster_give_credit(void);

bool cluster_is_local(void);       /* the whole job is on this machine */
bool cluster_is_running(int rank); /* its host has started its ranks, and is not finished */
int64_t cluster_clock_offset(int rank);
