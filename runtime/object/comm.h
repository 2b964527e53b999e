/* A communicator is a group and a context. Only messages with equal contexts match, which keeps one
 * communicator's traffic from another's, and its collectives from its point-to-point calls. */
#pragma once

#include "object/errhandler.h"
#include "object/group.h"

/* Added to a communicator's context, whose low bits are zero. */
enum {
    CONTEXT_P2P = 0,
    CONTEXT_COLLECTIVE = 1,
    CONTEXTS_PER_COMM = 8,
};

struct comm {
    struct subject subject;
    uint64_t context;
    int rank, size; /* in `group` */
    struct group *group;
    struct group
        *peers; /* whom a rank in a call names: `group`, or an intercommunicator's remote group */
    struct comm *local; /* for an intercommunicator, one over its own group; otherwise NULL */
    unsigned collective_count; /* how many have begun; it gives each its own tag */
    char name[MPI_MAX_OBJECT_NAME];
};

extern struct comm comm_world, comm_self;

/* Fills in the two above, once the job is known. */
void comm_setup_predefined(void);

/* The first thing that MPI_Finalize does: deletes their attributes, MPI_COMM_SELF's first. */
void comm_finalize_predefined(void);

/* For messages: its name, or a description if it has none. Valid until the next call. */
const char *comm_label(const struct comm *comm);
