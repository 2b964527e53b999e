/* Point-to-point messages, as the layers above see them. Arguments have been checked. */
#pragma once

#include "object/comm.h"
#include "object/datatype/buffer.h"
#include "p2p/progress.h"

/* Where a message goes, or which messages a receive accepts. */
struct address {
    struct comm *comm;
    uint64_t context;
    int rank; /* in comm->peers; may be MPI_PROC_NULL, and for a receive MPI_ANY_SOURCE */
    int tag;  /* inside the library any int, though MPI_ANY_TAG is always the wildcard */
};

enum send_mode { SEND_STANDARD, SEND_SYNCHRONOUS, SEND_READY, SEND_BUFFERED /* see buffered.h */ };

/* Sends at once, with no request, if the message is small and the way is clear. */
bool p2p_try_send(struct buffer data, struct address to);

/* Inactive requests, for request_start. They retain the communicator and the datatype. A receive
 * that is sent too much keeps what fits, and fails with MPI_ERR_TRUNCATE. */
struct request *p2p_send_request(struct buffer data, struct address to, enum send_mode mode);
struct request *p2p_receive_request(struct buffer data, struct address from);

/* The blocking forms. A status may be NULL. */
void p2p_send(struct buffer data, struct address to, enum send_mode mode);
void p2p_receive(struct buffer data, struct address from, MPI_Status *status);

/* A send and a receive together. `out` and `in` may be the very same buffer. */
struct request *p2p_exchange_request(struct buffer out, struct address to, struct buffer in,
                                     struct address from);
void p2p_exchange(struct buffer out, struct address to, struct buffer in, struct address from,
                  MPI_Status *status);

/* Whether a receive would get a message now. `from` is not MPI_PROC_NULL. */
bool p2p_probe(struct address from, bool wait, MPI_Status *status);

/* The same, and reserves the message for one p2p_receive_claimed, which makes an inactive request.
 */
struct message *p2p_claim(struct address from, bool wait, MPI_Status *status);
struct comm *p2p_claimed_comm(const struct message *message);
struct request *p2p_receive_claimed(struct buffer data, struct message *message);
