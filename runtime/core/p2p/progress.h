/* Progress and waiting. Nothing moves unless some thread is inside MPI, and this is what it does
 * there. */
#pragma once

#include "p2p/request.h"

#include <stdint.h>

/* Does a little of whatever can be done at once, and says whether there was anything. */
bool progress_poll(void);

/* Does all that can be done at once, up to a bound, and says whether there was anything. */
bool progress_drain(void);

/* For MPI_Test and MPI_Iprobe: drains, and gives way to other ranks or threads if there was
 * nothing to do. */
void progress_test(void);

/* One step of a wait, which spins at first and later sleeps. Every wait has this shape:
 *
 *     struct waiter waiter = {0};
 *     while (!done)
 *         progress_wait(&waiter);
 */
struct waiter {
    /* What is awaited. With none of these, it is any pending operation. */
    const struct request *request;
    const struct address *probe;
    const int *fence; /* a descriptor: the other ranks' arrival in MPI_Finalize */

    /* Since anything last happened. */
    struct idleness {
        unsigned spins;
        bool may_sleep;
        bool has_hurried; /* to sleep, with no yield first */
        int64_t since;
    } idle;
};

void progress_wait(struct waiter *waiter);

void request_wait(struct request *request);

/* Waits, finishes and releases; request_run starts the request first. */
void request_conclude(struct request *request, MPI_Status *status);
void request_run(struct request *request, MPI_Status *status);

/* For MPI_Finalize: keeps making progress until every rank has come as far. */
void progress_until_all_finalize(void);
