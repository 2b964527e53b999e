/* Starting, cancelling and freeing requests. */
#include "api/environment/checks.h"
#include "base/speed.h"
#include "hooks.h"
#include "transports/transport.h"

/* NULL after an error. */
static struct request *check_request(const MPI_Request *handle)
{
    struct request *request = check_handle_at("request", handle, KIND_REQUEST);

    if (request)
        this_call.subject = &request->subject->object;
    return request;
}

static void start(const MPI_Request *handle)
{
    claim_answer_line();

    struct request *request = check_request(handle);

    if (!request)
        return;
    if (!request->persistent)
        error_set(MPI_ERR_REQUEST, "the request comes from %s, and is not persistent",
                  request->origin.function);
    else if (request->active)
        error_set(MPI_ERR_REQUEST,
                  "the request is still active; complete it before starting it again");
    else
        request_start(request);
}

FAST_PATH int MPI_Start(MPI_Request *request)
{
    BEGIN_CALL();
    start(request);
    return end_call();
}

FAST_PATH int MPI_Startall(int count, MPI_Request requests[])
{
    BEGIN_CALL();
    check_count("count", count);
    check_array("array_of_requests", requests, count);
    for (int i = 0; i < count && call_ok(); i++)
        start(&requests[i]);
    return end_call();
}

FAST_PATH int MPI_Cancel(MPI_Request *request)
{
    BEGIN_CALL();
    struct request *found = check_request(request);
    if (found && !found->operations->cancel) {
        error_set(MPI_ERR_REQUEST, "a request from %s cannot be cancelled", found->origin.function);
    } else if (found && found->active) {
        choice_at(CHOICE_CANCEL, found, 0);
        found->operations->cancel(found);
    }
    return end_call();
}

int MPI_Request_free(MPI_Request *request)
{
    BEGIN_CALL();
    struct request *found = check_request(request);
    if (found) {
        this_call.subject = NULL; /* it may go with the request */
        if (found->error && found->complete)
            request_report(found, MPI_STATUS_IGNORE);
        handle_destroy(*request);
        *request = MPI_REQUEST_NULL;
        request_release(found);
    }
    return end_call();
}
