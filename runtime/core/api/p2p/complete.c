/* Completing requests. Twelve calls differ in two ways: how many requests they want (any one, some,
 * or all), and what they do about it (wait, test, or only look). */
#include "api/p2p/request_array.h"
#include "base/speed.h"
#include "hooks.h"
#include "p2p/status.h"

/* Reports on a request that is complete or not active, and gives its error class. */
static int collect(struct requests list, int index, MPI_Status *status)
{
    struct request *request = active_at(list, index);

    if (!request) {
        status_set_empty(status);
        if (status != MPI_STATUS_IGNORE)
            status->MPI_ERROR = MPI_SUCCESS;
        return MPI_SUCCESS;
    }
    if (list.manner == LOOK)
        return request_report(request, status);

    int error = request_finish(request, status);
    if (!request->persistent) {
        handle_destroy(list.handles[index]);
        list.handles[index] = MPI_REQUEST_NULL;
        request_release(request);
    }
    return error;
}

/* The same, for a call with many statuses. Their MPI_ERROR fields are set only if one has failed.
 */
static void collect_among(struct requests list, int index, MPI_Status statuses[], int position)
{
    bool first_failure = call_ok();
    int error = collect(list, index, statuses ? &statuses[position] : MPI_STATUS_IGNORE);

    if (call_ok())
        return;
    this_call.error = MPI_ERR_IN_STATUS;
    if (statuses == MPI_STATUSES_IGNORE)
        return;
    for (int i = 0; first_failure && i < position; i++)
        statuses[i].MPI_ERROR = MPI_SUCCESS;
    statuses[position].MPI_ERROR = error;
}

/* Gives what `find` does, once it has had its chance. */
static int await_any(struct requests list, int (*find)(struct requests))
{
    struct waiter waiter = {0};
    int found = choice_at(CHOICE_ANY, &list, 0);

    if (found != AS_USUAL)
        return found == NOT_YET ? NONE_COMPLETE : found;
    found = find(list);
    if (found == NONE_COMPLETE && list.manner != WAIT) {
        progress_test();
        return find(list);
    }
    while (found == NONE_COMPLETE) {
        on_requests_awaited(list.handles, list.count);
        progress_wait(&waiter);
        found = find(list);
    }
    return found;
}

static bool await_all(struct requests list)
{
    bool tested = false;

    for (int i = 0; i < list.count; i++) {
        struct request *request = active_at(list, i);
        if (!request || request->complete)
            continue;
        on_requests_awaited(list.handles, list.count);
        if (list.manner == WAIT)
            request_wait(request);
        else if (!tested)
            progress_test();
        tested = true;
        if (!request->complete)
            return false;
    }
    return true;
}

FAST_PATH static int complete_any(struct requests list, int *index, int *flag, MPI_Status *status)
{
    check_pointer("index", index);
    check_pointer("flag", flag);
    if (!call_ok())
        return end_call();

    int found = await_any(list, find_any_complete);
    *flag = found != NONE_COMPLETE;
    *index = found < 0 ? MPI_UNDEFINED : found;
    if (found >= 0)
        collect(list, found, status);
    else if (found == NONE_ACTIVE)
        collect((struct requests){WAIT, 1, &(MPI_Request){MPI_REQUEST_NULL}}, 0, status);
    return end_call();
}

/* Gives a negative number if there is none. */
static int next_complete(struct requests list, int last)
{
    int chosen = choice_at(CHOICE_MORE, &list, last);

    for (int i = last + 1; chosen == AS_USUAL && i < list.count; i++) {
        struct request *request = active_at(list, i);
        if (request && request->complete)
            return i;
    }
    return chosen;
}

static int complete_some(struct requests list, int *outcount, int indices[], MPI_Status statuses[])
{
    check_pointer("outcount", outcount);
    check_array("array_of_indices", indices, list.count);
    if (!call_ok())
        return end_call();

    /* Whatever has arrived counts, or a busy request could starve the others. */
    progress_drain();
    int first = await_any(list, find_first_complete);
    *outcount = first == NONE_ACTIVE ? MPI_UNDEFINED : 0;
    for (int i = first; i >= 0; i = next_complete(list, i)) {
        indices[*outcount] = i;
        collect_among(list, i, statuses, (*outcount)++);
    }
    return end_call();
}

FAST_PATH static int complete_all(struct requests list, int *flag, MPI_Status statuses[])
{
    check_pointer("flag", flag);
    if (!call_ok())
        return end_call();

    *flag = choice_at(CHOICE_ALL, &list, 0) != NOT_YET && await_all(list);
    for (int i = 0; *flag && i < list.count; i++)
        collect_among(list, i, statuses, i);
    return end_call();
}

FAST_PATH int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    BEGIN_CALL();
    struct requests list = check_requests(WAIT, 1, request);
    if (call_ok() && await_all(list))
        collect(list, 0, status);
    return end_call();
}

FAST_PATH int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    BEGIN_CALL();
    return complete_any(check_requests(TEST, 1, request), &(int){0}, flag, status);
}

int MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status)
{
    BEGIN_CALL();
    return complete_any(check_requests(LOOK, 1, &request), &(int){0}, flag, status);
}

FAST_PATH int MPI_Waitany(int count, MPI_Request requests[], int *index, MPI_Status *status)
{
    BEGIN_CALL();
    return complete_any(check_requests_once(WAIT, count, requests), index, &(int){0}, status);
}

int MPI_Testany(int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status)
{
    BEGIN_CALL();
    return complete_any(check_requests_once(TEST, count, requests), index, flag, status);
}

int MPI_Request_get_status_any(int count, const MPI_Request requests[], int *index, int *flag,
                               MPI_Status *status)
{
    BEGIN_CALL();
    return complete_any(check_requests_once(LOOK, count, requests), index, flag, status);
}

int MPI_Waitsome(int count, MPI_Request requests[], int *outcount, int indices[],
                 MPI_Status *statuses)
{
    BEGIN_CALL();
    return complete_some(check_requests(WAIT, count, requests), outcount, indices, statuses);
}

int MPI_Testsome(int count, MPI_Request requests[], int *outcount, int indices[],
                 MPI_Status *statuses)
{
    BEGIN_CALL();
    return complete_some(check_requests(TEST, count, requests), outcount, indices, statuses);
}

int MPI_Request_get_status_some(int count, const MPI_Request requests[], int *outcount,
                                int indices[], MPI_Status *statuses)
{
    BEGIN_CALL();
    return complete_some(check_requests(LOOK, count, requests), outcount, indices, statuses);
}

FAST_PATH int MPI_Waitall(int count, MPI_Request requests[], MPI_Status *statuses)
{
    BEGIN_CALL();
    return complete_all(check_requests(WAIT, count, requests), &(int){0}, statuses);
}

int MPI_Testall(int count, MPI_Request requests[], int *flag, MPI_Status *statuses)
{
    BEGIN_CALL();
    return complete_all(check_requests(TEST, count, requests), flag, statuses);
}

int MPI_Request_get_status_all(int count, const MPI_Request requests[], int *flag,
                               MPI_Status *statuses)
{
    BEGIN_CALL();
    return complete_all(check_requests(LOOK, count, requests), flag, statuses);
}
