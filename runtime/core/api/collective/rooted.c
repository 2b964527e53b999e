/* Barrier, and the collectives that move data to or from a root. An argument that the standard
 * calls significant only at the root is not even looked at elsewhere. */
#include "api/collective/collective.h"
#include "base/speed.h"

static struct coll_call check_barrier(MPI_Comm comm)
{
    return (struct coll_call){COLL_BARRIER, .comm = check_comm(comm)};
}

static struct coll_call check_bcast(void *buffer, int64_t count, MPI_Datatype datatype, int root,
                                    MPI_Comm comm)
{
    struct coll_call call = {COLL_BCAST, root, .comm = check_comm(comm)};
    struct roles roles = check_root(call.comm, root);

    if (roles.root || roles.member)
        call.recv.buffer = check_buffer("", buffer, count, datatype);
    return call;
}

/* A scatter is a gather with the sides changed over: `all` is the root's, and `own` each member's.
 */
static struct coll_call check_rooted(enum collective collective, struct side send, struct side recv,
                                     int root, MPI_Comm comm)
{
    struct coll_call call = {collective, root, .comm = check_comm(comm)};
    struct roles roles = check_root(call.comm, root);
    bool gathers = collective == COLL_GATHER;
    struct side all_side = gathers ? recv : send, own_side = gathers ? send : recv;
    struct blocks *all = gathers ? &call.recv : &call.send,
                  *own = gathers ? &call.send : &call.recv;
    const char *own_role = gathers ? "send" : "recv";

    call.in_place = roles.root && is_in_place(call.comm, own_side.buf);
    if (roles.member && !call.in_place)
        own->buffer = check_buffer(own_role, own_side.buf, own_side.count, own_side.type);
    all->spread = all_side.spread;
    if (roles.root)
        *all = check_blocks(gathers ? "recv" : "send", all_side, call.comm->peers->size);
    if (roles.root && roles.member && !call.in_place && call_ok())
        check_distinct(own->buffer, block_at(*all, root), own_role);
    return call;
}

FAST_PATH int MPI_Barrier(MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_barrier(comm));
}

FAST_PATH int MPI_Ibarrier(MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_barrier(comm), request);
}

int MPI_Barrier_init(MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_barrier(comm), info, request);
}

FAST_PATH int MPI_Bcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_bcast(buffer, count, datatype, root, comm));
}

FAST_PATH int MPI_Ibcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
                         MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_bcast(buffer, count, datatype, root, comm), request);
}

int MPI_Bcast_init(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
                   MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_bcast(buffer, count, datatype, root, comm), info, request);
}

FAST_PATH int MPI_Gather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                         int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_rooted(COLL_GATHER, plain(sendbuf, sendcount, sendtype),
                            plain(recvbuf, recvcount, recvtype), root, comm));
}

int MPI_Igather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_rooted(COLL_GATHER, plain(sendbuf, sendcount, sendtype),
                              plain(recvbuf, recvcount, recvtype), root, comm),
                 request);
}

int MPI_Gather_init(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                    int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                    MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_rooted(COLL_GATHER, plain(sendbuf, sendcount, sendtype),
                                plain(recvbuf, recvcount, recvtype), root, comm),
                   info, request);
}

int MPI_Gatherv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root,
                MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_rooted(COLL_GATHER, plain(sendbuf, sendcount, sendtype),
                            VARYING(recvbuf, recvcounts, displs, recvtype), root, comm));
}

int MPI_Igatherv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                 const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root,
                 MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_rooted(COLL_GATHER, plain(sendbuf, sendcount, sendtype),
                              VARYING(recvbuf, recvcounts, displs, recvtype), root, comm),
                 request);
}

int MPI_Gatherv_init(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                     const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_rooted(COLL_GATHER, plain(sendbuf, sendcount, sendtype),
                                VARYING(recvbuf, recvcounts, displs, recvtype), root, comm),
                   info, request);
}

FAST_PATH int MPI_Scatter(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                          int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_rooted(COLL_SCATTER, plain(sendbuf, sendcount, sendtype),
                            plain(recvbuf, recvcount, recvtype), root, comm));
}

int MPI_Iscatter(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                 int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
                 MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_rooted(COLL_SCATTER, plain(sendbuf, sendcount, sendtype),
                              plain(recvbuf, recvcount, recvtype), root, comm),
                 request);
}

int MPI_Scatter_init(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                     int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                     MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_rooted(COLL_SCATTER, plain(sendbuf, sendcount, sendtype),
                                plain(recvbuf, recvcount, recvtype), root, comm),
                   info, request);
}

int MPI_Scatterv(const void *sendbuf, const int sendcounts[], const int displs[],
                 MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype,
                 int root, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_rooted(COLL_SCATTER, VARYING(sendbuf, sendcounts, displs, sendtype),
                            plain(recvbuf, recvcount, recvtype), root, comm));
}

int MPI_Iscatterv(const void *sendbuf, const int sendcounts[], const int displs[],
                  MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype,
                  int root, MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_rooted(COLL_SCATTER, VARYING(sendbuf, sendcounts, displs, sendtype),
                              plain(recvbuf, recvcount, recvtype), root, comm),
                 request);
}

int MPI_Scatterv_init(const void *sendbuf, const int sendcounts[], const int displs[],
                      MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype,
                      int root, MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_rooted(COLL_SCATTER, VARYING(sendbuf, sendcounts, displs, sendtype),
                                plain(recvbuf, recvcount, recvtype), root, comm),
                   info, request);
}
