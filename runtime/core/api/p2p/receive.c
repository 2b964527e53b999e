/* Receiving and probing. */
#include "api/api.h"
#include "base/speed.h"
#include "p2p/status.h"

FAST_PATH static int blocking_receive(void *buf, int64_t count, MPI_Datatype datatype, int source,
                                      int tag, MPI_Comm comm, MPI_Status *status)
{
    struct address from = check_source(check_comm(comm), source, tag);
    struct buffer data = check_buffer("", buf, count, datatype);

    if (call_ok())
        p2p_receive(data, from, status);
    return end_call();
}

FAST_PATH int MPI_Recv(void *buf, int count, MPI_Datatype datatype, int source, int tag,
                       MPI_Comm comm, MPI_Status *status)
{
    BEGIN_CALL();
    return blocking_receive(buf, count, datatype, source, tag, comm, status);
}

/* `export` is export_started or export_persistent. */
FAST_PATH static int request_receive(MPI_Request (*export)(struct request *), void *buf,
                                     int64_t count, MPI_Datatype datatype, int source, int tag,
                                     MPI_Comm comm, MPI_Request *request)
{
    struct address from = check_source(check_comm(comm), source, tag);
    struct buffer data = check_buffer("", buf, count, datatype);

    check_pointer("request", request);
    if (call_ok())
        *request = export(p2p_receive_request(data, from));
    return end_call();
}

FAST_PATH int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag,
                        MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return request_receive(export_started, buf, count, datatype, source, tag, comm, request);
}

int MPI_Recv_init(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                  MPI_Request *request)
{
    BEGIN_CALL();
    return request_receive(export_persistent, buf, count, datatype, source, tag, comm, request);
}

/* With `message`, this is a matched probe. */
FAST_PATH static int probe(bool wait, int source, int tag, MPI_Comm comm, int *flag,
                           MPI_Message *message, MPI_Status *status)
{
    struct address from = check_source(check_comm(comm), source, tag);

    check_pointer("flag", flag);
    if (!call_ok())
        return end_call();

    if (source == MPI_PROC_NULL) {
        *flag = true;
        status_set(status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
        if (message)
            *message = MPI_MESSAGE_NO_PROC;
    } else if (message) {
        struct message *found = p2p_claim(from, wait, status);

        *flag = found != NULL;
        *message = found ? handle_create(KIND_MESSAGE, found) : MPI_MESSAGE_NULL;
    } else {
        *flag = p2p_probe(from, wait, status);
    }
    return end_call();
}

FAST_PATH int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    BEGIN_CALL();
    return probe(true, source, tag, comm, &(int){0}, NULL, status);
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    BEGIN_CALL();
    return probe(false, source, tag, comm, flag, NULL, status);
}

int MPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status)
{
    BEGIN_CALL();
    check_pointer("message", message);
    return probe(true, source, tag, comm, &(int){0}, message, status);
}

int MPI_Improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                MPI_Status *status)
{
    BEGIN_CALL();
    check_pointer("message", message);
    return probe(false, source, tag, comm, flag, message, status);
}

/* An inactive request for the message, whose handle this uses up. NULL after an error. */
static struct request *receive_matched(void *buf, int64_t count, MPI_Datatype datatype,
                                       MPI_Message *message)
{
    struct message *claimed = NULL;

    if (check_pointer("message", message) && *message != MPI_MESSAGE_NO_PROC)
        claimed = check_handle("message", *message, KIND_MESSAGE);

    struct buffer data = check_buffer("", buf, count, datatype);
    if (!call_ok()) {
        this_call.subject = claimed ? &p2p_claimed_comm(claimed)->subject.object : NULL;
        return NULL;
    }
    if (claimed)
        handle_destroy(*message);
    *message = MPI_MESSAGE_NULL;
    return claimed ? p2p_receive_claimed(data, claimed)
                   : p2p_receive_request(data, check_source(&comm_self, MPI_PROC_NULL, 0));
}

int MPI_Mrecv(void *buf, int count, MPI_Datatype datatype, MPI_Message *message, MPI_Status *status)
{
    BEGIN_CALL();
    struct request *receive = receive_matched(buf, count, datatype, message);
    if (receive)
        request_run(receive, status);
    return end_call();
}

int MPI_Imrecv(void *buf, int count, MPI_Datatype datatype, MPI_Message *message,
               MPI_Request *request)
{
    BEGIN_CALL();
    check_pointer("request", request);
    struct request *receive = receive_matched(buf, count, datatype, message);
    if (receive)
        *request = export_started(receive);
    return end_call();
}
