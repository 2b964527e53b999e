/* Sending: four modes, each blocking, non-blocking and persistent. */
#include "api/p2p/attach.h"
#include "base/speed.h"

FAST_PATH static int blocking_send(enum send_mode mode, const void *buf, int64_t count,
                                   MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    struct address to = check_destination(check_comm(comm), dest, tag);
    struct buffer data = check_buffer("", buf, count, datatype);

    if (call_ok() && mode == SEND_BUFFERED)
        request_run(buffered_request(data, to), MPI_STATUS_IGNORE);
    else if (call_ok())
        p2p_send(data, to, mode);
    return end_call();
}

/* `export` is export_started or export_persistent. */
FAST_PATH static int request_send(MPI_Request (*export)(struct request *), enum send_mode mode,
                                  const void *buf, int64_t count, MPI_Datatype datatype, int dest,
                                  int tag, MPI_Comm comm, MPI_Request *request)
{
    struct address to = check_destination(check_comm(comm), dest, tag);
    struct buffer data = check_buffer("", buf, count, datatype);

    check_pointer("request", request);
    if (call_ok())
        *request = export(mode == SEND_BUFFERED ? buffered_request(data, to)
                                                : p2p_send_request(data, to, mode));
    return end_call();
}

FAST_PATH int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                       MPI_Comm comm)
{
    BEGIN_CALL();
    return blocking_send(SEND_STANDARD, buf, count, datatype, dest, tag, comm);
}

int MPI_Ssend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    BEGIN_CALL();
    return blocking_send(SEND_SYNCHRONOUS, buf, count, datatype, dest, tag, comm);
}

int MPI_Bsend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    BEGIN_CALL();
    return blocking_send(SEND_BUFFERED, buf, count, datatype, dest, tag, comm);
}

int MPI_Rsend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    BEGIN_CALL();
    return blocking_send(SEND_READY, buf, count, datatype, dest, tag, comm);
}

FAST_PATH int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                        MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return request_send(export_started, SEND_STANDARD, buf, count, datatype, dest, tag, comm,
                        request);
}

int MPI_Issend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    BEGIN_CALL();
    return request_send(export_started, SEND_SYNCHRONOUS, buf, count, datatype, dest, tag, comm,
                        request);
}

int MPI_Ibsend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    BEGIN_CALL();
    return request_send(export_started, SEND_BUFFERED, buf, count, datatype, dest, tag, comm,
                        request);
}

int MPI_Irsend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    BEGIN_CALL();
    return request_send(export_started, SEND_READY, buf, count, datatype, dest, tag, comm, request);
}

int MPI_Send_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                  MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return request_send(export_persistent, SEND_STANDARD, buf, count, datatype, dest, tag, comm,
                        request);
}

int MPI_Ssend_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                   MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return request_send(export_persistent, SEND_SYNCHRONOUS, buf, count, datatype, dest, tag, comm,
                        request);
}

int MPI_Bsend_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                   MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return request_send(export_persistent, SEND_BUFFERED, buf, count, datatype, dest, tag, comm,
                        request);
}

int MPI_Rsend_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                   MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return request_send(export_persistent, SEND_READY, buf, count, datatype, dest, tag, comm,
                        request);
}

int MPI_Buffer_attach(void *buffer, int size)
{
    BEGIN_CALL();
    attach_buffer(&process_buffer, buffer, size);
    return end_call();
}

int MPI_Buffer_detach(void *buffer_addr, int *size)
{
    BEGIN_CALL();
    detach_buffer(&process_buffer, buffer_addr, size, sizeof *size);
    return end_call();
}
