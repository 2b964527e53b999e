/* The way into and out of every MPI function. */
#include "api/api.h"

#include "base/job.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/speed.h"
#include "hooks.h"
#include "object/errorcode.h"

#include <stdatomic.h>

static _Atomic enum phase phase = BEFORE_INIT; /* any thread may ask MPI_Initialized at any time */
static bool unusual = true; /* MPI is not running, or the program has a binding */

enum phase current_phase(void)
{
    return phase;
}

void enter_phase(enum phase next)
{
    phase = next;
    unusual = next != RUNNING || glass_binding_caller || has_interpreter();
}

SHARED_FAST_PATH static void begin_unusual_call(bool anytime)
{
    const void *in_binding = glass_binding_caller ? glass_binding_caller() : NULL;

    this_call.site.caller = in_binding ? in_binding : place_of_caller(this_call.site.caller);
    if (phase != RUNNING && !anytime)
        job_fail("%s was called %s", this_call.site.function,
                 phase == BEFORE_INIT ? "before MPI_Init" : "after MPI_Finalize");
}

void begin_call(const char *function, const void *caller, bool anytime)
{
    lock_acquire();
    this_call.site = (struct site){function, caller};
    this_call.subject = NULL;
    this_call.inside = true;
    if (unusual)
        begin_unusual_call(anytime);
    if (!anytime)
        on_call_begun();
}

/* An error that belongs to no communicator goes to MPI_COMM_SELF since MPI-4, and went to
 * MPI_COMM_WORLD before. Programs of both ages get the handler that they set. */
struct subject *default_subject(void)
{
    bool self_is_set = comm_self.subject.errhandler != &errors_are_fatal;

    return self_is_set ? &comm_self.subject : &comm_world.subject;
}

RARE static int raise_error(void)
{
    struct call call = this_call;
    char *message =
        format_text("%s: %s (%s)", call.site.function, call.problem, errorcode_name(call.error));

    this_call = (struct call){.site = call.site, .inside = true};
    errorcode_remember(call.error, message);
    if (phase != RUNNING)
        job_fail("%s", message);
    struct subject *subject = call.subject ? (struct subject *)call.subject : default_subject();
    int code = subject->errhandler->invoke(subject, call.error, message);
    if (call.holds_subject)
        object_release(call.subject);
    free(call.problem);
    free(message);
    return code;
}

int end_call(void)
{
    on_call_ending();

    int error = call_ok() ? MPI_SUCCESS : raise_error();
    this_call.inside = false;
    lock_release();
    return error;
}

MPI_Request export_started(struct request *request)
{
    request->has_handle = true;
    request_start(request);
    if (call_ok())
        return handle_create(KIND_REQUEST, request);
    request_release(request);
    return MPI_REQUEST_NULL;
}

MPI_Request export_persistent(struct request *request)
{
    request->persistent = request->has_handle = true;
    return handle_create(KIND_REQUEST, request);
}

void refuse(MPI_Comm comm)
{
    this_call.subject = handle_lookup(comm, KIND_COMM);
    error_set(MPI_ERR_UNSUPPORTED_OPERATION, "Glass MPI does not support this function");
}
