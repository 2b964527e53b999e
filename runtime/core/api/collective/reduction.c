/* The collectives that combine data with an op. */
#include "api/collective/collective.h"
#include "base/speed.h"

#include <inttypes.h>

/* The two buffers have one count and one datatype, which messages should call by those names. */
static struct buffer check_operand(const char *role, const void *buf, int64_t count,
                                   MPI_Datatype datatype)
{
    check_count("count", count);
    check_datatype("datatype", datatype);
    return check_buffer(role, buf, count, datatype);
}

FAST_PATH static struct coll_call check_reduction(enum collective collective, const void *sendbuf,
                                                  void *recvbuf, int64_t count,
                                                  MPI_Datatype datatype, MPI_Op op, int root,
                                                  MPI_Comm comm)
{
    bool scans = collective == COLL_SCAN || collective == COLL_EXSCAN;
    struct coll_call call = {collective, root,
                             .comm = scans ? check_intracomm(comm) : check_comm(comm)};
    struct roles roles =
        collective == COLL_REDUCE ? check_root(call.comm, root) : (struct roles){true, true};

    call.in_place = roles.root && is_in_place(call.comm, sendbuf);
    bool gives = roles.member && !call.in_place;
    bool gets = roles.root;

    /* Rank 0 of an exscan needs no recvbuf. One that is also sendbuf is refused there too, or that
     * rank would start a collective that all the others have refused. */
    if (collective == COLL_EXSCAN && call.comm->rank == 0)
        gets = call.in_place || recvbuf == sendbuf;
    if (gives)
        call.send.buffer = check_operand("send", sendbuf, count, datatype);
    if (gets)
        call.recv.buffer = check_operand("recv", recvbuf, count, datatype);
    if (gives || gets)
        call.op = check_op(op, gets ? call.recv.buffer.type : call.send.buffer.type);
    if (gives && gets)
        check_distinct(call.send.buffer, call.recv.buffer, call.comm->local ? NULL : "send");
    return call;
}

static int64_t check_total(struct integers counts, int size)
{
    int64_t total = 0;

    for (int i = 0; i < size && check_pointer("recvcounts", counts.values); i++)
        if (integer_at(counts, i) < 0 ||
            __builtin_add_overflow(total, integer_at(counts, i), &total))
            error_set(MPI_ERR_COUNT,
                      "recvcounts[%d] is %" PRId64
                      ", but counts must be 0 or more, and add up to less than 2^63",
                      i, integer_at(counts, i));
    return total;
}

/* `recv` has the counts, and no displacements. */
static struct coll_call check_reduce_scatter(const void *sendbuf, struct side recv, MPI_Op op,
                                             MPI_Comm comm)
{
    struct coll_call call = {COLL_REDUCE_SCATTER, .comm = check_comm(comm)};
    int64_t total = recv.spread ? check_total(recv.spread->counts, call.comm->size) : recv.count;

    if (!call_ok())
        return call;
    call.in_place = is_in_place(call.comm, sendbuf);
    call.recv.buffer = check_buffer(
        "recv", recv.buf,
        recv.spread ? integer_at(recv.spread->counts, call.comm->rank) : recv.count, recv.type);
    struct buffer input = check_operand(call.in_place ? "recv" : "send",
                                        call.in_place ? recv.buf : sendbuf, total, recv.type);
    call.send = (struct blocks){buffer_slice(input, 0, recv.count), recv.spread};
    call.op = check_op(op, input.type);
    if (!call.in_place)
        check_distinct(input, call.recv.buffer, call.comm->local ? NULL : "send");
    return call;
}

#define COUNTED(buf, array, type)                                                                  \
    ((struct side){buf, 1, type, &(struct spread){.counts = INTEGERS(array)}, false})

FAST_PATH int MPI_Reduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                         MPI_Op op, int root, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_reduction(COLL_REDUCE, sendbuf, recvbuf, count, datatype, op, root, comm));
}

int MPI_Ireduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                int root, MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_reduction(COLL_REDUCE, sendbuf, recvbuf, count, datatype, op, root, comm),
                 request);
}

int MPI_Reduce_init(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                    int root, MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_reduction(COLL_REDUCE, sendbuf, recvbuf, count, datatype, op, root, comm),
                   info, request);
}

FAST_PATH int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                            MPI_Op op, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_reduction(COLL_ALLREDUCE, sendbuf, recvbuf, count, datatype, op, 0, comm));
}

FAST_PATH int MPI_Iallreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                             MPI_Op op, MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_reduction(COLL_ALLREDUCE, sendbuf, recvbuf, count, datatype, op, 0, comm),
                 request);
}

int MPI_Allreduce_init(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                       MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_reduction(COLL_ALLREDUCE, sendbuf, recvbuf, count, datatype, op, 0, comm),
                   info, request);
}

FAST_PATH int MPI_Scan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                       MPI_Op op, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_reduction(COLL_SCAN, sendbuf, recvbuf, count, datatype, op, 0, comm));
}

int MPI_Iscan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
              MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_reduction(COLL_SCAN, sendbuf, recvbuf, count, datatype, op, 0, comm),
                 request);
}

int MPI_Scan_init(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_reduction(COLL_SCAN, sendbuf, recvbuf, count, datatype, op, 0, comm), info,
                   request);
}

int MPI_Exscan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_reduction(COLL_EXSCAN, sendbuf, recvbuf, count, datatype, op, 0, comm));
}

int MPI_Iexscan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_reduction(COLL_EXSCAN, sendbuf, recvbuf, count, datatype, op, 0, comm),
                 request);
}

int MPI_Exscan_init(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                    MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_reduction(COLL_EXSCAN, sendbuf, recvbuf, count, datatype, op, 0, comm),
                   info, request);
}

int MPI_Reduce_scatter(const void *sendbuf, void *recvbuf, const int recvcounts[],
                       MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_reduce_scatter(sendbuf, COUNTED(recvbuf, recvcounts, datatype), op, comm));
}

int MPI_Ireduce_scatter(const void *sendbuf, void *recvbuf, const int recvcounts[],
                        MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_reduce_scatter(sendbuf, COUNTED(recvbuf, recvcounts, datatype), op, comm),
                 request);
}

int MPI_Reduce_scatter_init(const void *sendbuf, void *recvbuf, const int recvcounts[],
                            MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Info info,
                            MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_reduce_scatter(sendbuf, COUNTED(recvbuf, recvcounts, datatype), op, comm),
                   info, request);
}

FAST_PATH int MPI_Reduce_scatter_block(const void *sendbuf, void *recvbuf, int recvcount,
                                       MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_reduce_scatter(sendbuf, plain(recvbuf, recvcount, datatype), op, comm));
}

int MPI_Ireduce_scatter_block(const void *sendbuf, void *recvbuf, int recvcount,
                              MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_reduce_scatter(sendbuf, plain(recvbuf, recvcount, datatype), op, comm),
                 request);
}

int MPI_Reduce_scatter_block_init(const void *sendbuf, void *recvbuf, int recvcount,
                                  MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Info info,
                                  MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_reduce_scatter(sendbuf, plain(recvbuf, recvcount, datatype), op, comm),
                   info, request);
}
