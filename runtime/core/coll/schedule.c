/* Non-blocking and persistent collectives. The algorithm's code runs once, when the request is
 * made, and its steps are written down. Starting the request plays them until it comes to a wait
 * that would block; the transfer that it stopped for plays on from there when it completes. */
#include "base/pool.h"
#include "base/speed.h"
#include "coll/step.h"
#include "hooks.h"

struct schedule {
    struct request request;
    struct work work;
    struct task task;
    struct step *steps;
    int64_t step_count, step_capacity;
    int64_t next;  /* the step to take */
    int completed; /* so many of the work's transfers are known to be complete */
};

static struct pool pool;

/* The user may free the datatypes and the op as soon as the request is made. */
static void hold_objects(const struct step *step, void (*hold)(void *object))
{
    if (step->data.type)
        hold(step->data.type);
    if (step->kind == STEP_COPY)
        hold(step->source.type);
    if (step->kind == STEP_REDUCE)
        hold(step->reduce.op);
}

static void record(struct work *work, const struct step *step)
{
    struct schedule *schedule = CONTAINER(work, struct schedule, work);

    if (schedule->step_count == schedule->step_capacity) {
        schedule->step_capacity = 2 * schedule->step_capacity + 8;
        schedule->steps =
            arena_grow(&work->arena, schedule->steps, schedule->step_count * sizeof *step,
                       schedule->step_capacity * sizeof *step);
    }
    schedule->steps[schedule->step_count++] = *step;
    hold_objects(step, object_hold);
}

/* Only one transfer at a time is asked to resume the schedule, and only once the schedule has
 * stopped. So it is never played twice at once, though a user's op lets other threads in. */
static bool try_wait(struct schedule *schedule)
{
    struct work *work = &schedule->work;

    for (; schedule->completed < work->outstanding_count; schedule->completed++) {
        struct request *transfer = work->outstanding[schedule->completed].request;

        if (!transfer->complete) {
            transfer->then = &schedule->task;
            return false;
        }
    }
    schedule->completed = 0;
    transfers_finish(work);
    return true;
}

SHARED_FAST_PATH static void play(struct task *task)
{
    struct schedule *schedule = CONTAINER(task, struct schedule, task);

    for (; schedule->next < schedule->step_count; schedule->next++) {
        const struct step *step = &schedule->steps[schedule->next];

        if (step->kind != STEP_WAIT)
            step_take(&schedule->work, step);
        else if (!try_wait(schedule))
            return;
    }
    request_complete(&schedule->request);
}

static void start(struct request *request)
{
    struct schedule *schedule = (struct schedule *)request;

    on_collective_started(request);
    schedule->next = 0;
    play(&schedule->task);
}

FAST_PATH static void destroy(struct request *request)
{
    struct schedule *schedule = (struct schedule *)request;

    for (int64_t i = 0; i < schedule->step_count; i++)
        hold_objects(&schedule->steps[i], object_release);
    arena_release(&schedule->work.arena);
    pool_give(&pool, schedule);
}

static const struct request_operations operations = {.start = start, .destroy = destroy};

SHARED_FAST_PATH struct request *schedule_create(const struct coll_call *call, enum form form)
{
    struct schedule *schedule = pool_take(&pool, sizeof *schedule);

    *schedule = (struct schedule){
        .work = {form, .conditions = &job_conditions, .record = record,
                 .request = &schedule->request},
        .task = {.run = play},
    };
    request_init(&schedule->request, &operations, &call->comm->subject);
    coll_append(&schedule->request, call);
    return &schedule->request;
}

void coll_append(struct request *request, const struct coll_call *call)
{
    coll_perform(&((struct schedule *)request)->work, call);
}

void coll_append_callback(struct request *request, void (*function)(struct request *, void *),
                          void *argument)
{
    record(&((struct schedule *)request)->work,
           &(struct step){STEP_CALLBACK, .callback = {function, argument}});
}
