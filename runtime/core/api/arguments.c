/* The argument checks that every chapter of the standard needs. They are always on. */
#include "api/api.h"

#include "base/memory.h"
#include "base/speed.h"
#include "transports/transport.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>

RARE static void reject_handle(const char *role, const char *name, const void *handle,
                               enum kind kind)
{
    const struct kind_description *wanted = kind_describe(kind);

    if (handle == wanted->null)
        error_set(wanted->error, "%s%s is %s, but must be a real %s", role, name, wanted->null_name,
                  wanted->noun);
    else
        error_set(wanted->error, "%s%s is %p, which is no %s: it was freed, or never set", role,
                  name, handle, wanted->noun);
}

void *check_handle(const char *name, const void *handle, enum kind kind)
{
    void *object = handle_lookup(handle, kind);

    if (!object)
        reject_handle("", name, handle, kind);
    return object;
}

struct comm *check_comm(MPI_Comm comm)
{
    claim_answer_line(); /* the first thing that any call which may send does */

    struct comm *found = check_handle("comm", comm, KIND_COMM);

    if (!found)
        return &comm_self;
    if (!this_call.subject)
        this_call.subject = &found->subject.object;
    return found;
}

struct comm *check_intracomm(MPI_Comm comm)
{
    struct comm *found = check_comm(comm);

    if (!found->local)
        return found;
    error_set(MPI_ERR_COMM, "comm is an intercommunicator, which this call does not take");
    return &comm_self;
}

struct datatype *check_datatype(const char *name, MPI_Datatype datatype)
{
    struct datatype *found = check_handle(name, datatype, KIND_DATATYPE);

    return found ? found : datatype_predefined(MPI_BYTE);
}

/* No data lies in the first page of memory. MPI_BOTTOM with absolute addresses starts above it. */
static bool is_null(struct buffer buffer)
{
    return (uintptr_t)buffer.base <= (uintptr_t)MPI_IN_PLACE &&
           (buffer.base == MPI_IN_PLACE ||
            (buffer.type->true_lb < 4096 && buffer.count > 0 && buffer.type->size > 0));
}

static bool is_too_large(struct buffer buffer)
{
    int64_t size;

    return __builtin_mul_overflow(buffer.count, buffer.type->size, &size);
}

/* -1 is more often a mark for "none" than a sum that has wrapped round. */
RARE void reject_count(const char *role, const char *name, int64_t count)
{
    char *twin = format_text("%s_c", this_call.site.function);
    bool may_have_wrapped = count < -1 && dlsym(RTLD_DEFAULT, twin);

    error_set(MPI_ERR_COUNT, "%s%s is %" PRId64 ", but must be 0 or more%s%s", role, name, count,
              may_have_wrapped ? "; a count above 2147483647 overflows an int, and needs " : "",
              may_have_wrapped ? twin : "");
    free(twin);
}

RARE static void reject_buffer(const char *role, struct buffer buffer, MPI_Datatype datatype)
{
    const char *type_name = *role ? "type" : "datatype";

    if (buffer.count < 0)
        reject_count(role, "count", buffer.count);
    else if (!buffer.type)
        reject_handle(role, type_name, datatype, KIND_DATATYPE);
    else if (!buffer.type->committed)
        error_set(MPI_ERR_TYPE, "%s%s is not committed; call MPI_Type_commit first", role,
                  type_name);
    else if (is_too_large(buffer))
        error_set(MPI_ERR_COUNT, "%scount is %" PRId64 ", which comes to more than 2^63 bytes",
                  role, buffer.count);
    else if (buffer.base == MPI_IN_PLACE)
        error_set(MPI_ERR_BUFFER, "%sbuf is MPI_IN_PLACE, which is not allowed here", role);
    else
        error_set(MPI_ERR_BUFFER, "%sbuf is NULL, but %scount is %" PRId64, role, role,
                  buffer.count);
}

struct buffer check_buffer(const char *role, const void *buf, int64_t count, MPI_Datatype datatype)
{
    struct buffer buffer = {(void *)buf, count, handle_lookup(datatype, KIND_DATATYPE)};

    if (count >= 0 && buffer.type && buffer.type->committed && !is_too_large(buffer) &&
        !is_null(buffer))
        return buffer;
    if (count != 0 || datatype != MPI_DATATYPE_NULL) /* no data needs no type */
        reject_buffer(role, buffer, datatype);
    return buffer_of_bytes(NULL, 0);
}

RARE static void reject_rank(const char *name, int rank, const struct comm *comm)
{
    bool is_next_door = rank == -1 || rank == comm->peers->size;

    error_set(MPI_ERR_RANK, "%s is %d, but %s has ranks 0 to %d%s", name, rank, comm_label(comm),
              comm->peers->size - 1,
              is_next_door ? "; a neighbour past the end should wrap round, or be MPI_PROC_NULL"
                           : "");
}

struct address check_destination(struct comm *comm, int dest, int tag)
{
    if ((dest < 0 || dest >= comm->peers->size) && dest != MPI_PROC_NULL)
        reject_rank("dest", dest, comm);
    if (tag < 0)
        error_set(MPI_ERR_TAG, "tag is %d, but must be from 0 to %d", tag, INT_MAX);
    return (struct address){comm, comm->context + CONTEXT_P2P, dest, tag};
}

struct address check_source(struct comm *comm, int source, int tag)
{
    if ((source < 0 || source >= comm->peers->size) && source != MPI_PROC_NULL &&
        source != MPI_ANY_SOURCE)
        reject_rank("source", source, comm);
    if (tag < 0 && tag != MPI_ANY_TAG)
        error_set(MPI_ERR_TAG, "tag is %d, but must be from 0 to %d, or MPI_ANY_TAG", tag, INT_MAX);
    return (struct address){comm, comm->context + CONTEXT_P2P, source, tag};
}

bool check_pointer(const char *name, const void *pointer)
{
    if (!pointer)
        error_set(MPI_ERR_ARG, "%s is NULL, but must point to memory", name);
    return pointer != NULL;
}

bool check_array(const char *name, const void *array, int64_t length)
{
    return length <= 0 || check_pointer(name, array);
}

bool check_count(const char *name, int64_t count)
{
    if (count < 0)
        reject_count("", name, count);
    return count >= 0;
}

bool check_range(int error, const char *name, int64_t value, int64_t lowest, int64_t highest)
{
    if (value >= lowest && value <= highest)
        return true;
    error_set(error, "%s is %" PRId64 ", but must be from %" PRId64 " to %" PRId64, name, value,
              lowest, highest);
    return false;
}
