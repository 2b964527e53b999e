/* Only the program's own messages are chosen among. Collectives name their sources, so their order
 * decides nothing. A window's server takes what comes, and mpiexec says that it has. */
#include "inspect/exploring/exploring.h"

#include "base/speed.h"
#include "inspect/control.h"
#include "inspect/exploring/causes.h"
#include "inspect/exploring/early.h"
#include "inspect/exploring/questions.h"
#include "inspect/exploring/wildcards.h"
#include "inspect/report/activity.h"

#include <string.h>

enum { WINDOW_CALLS_PER_TURN = 256 };

static bool has_windows;

static bool is_programs(uint64_t context)
{
    return context_use(context) == CONTEXT_P2P;
}

void exploring_open(int thread_level)
{
    parking_open();
    if (exploring)
        own_seat->may_have_threads = thread_level == MPI_THREAD_MULTIPLE;
}

/* A rank stays on the board to the end, since its messages and receives may still be chosen. */
void exploring_finalize(void)
{
    struct waiter waiter = {0};

    own_seat->is_finalizing = true;
    while (!board->is_over)
        progress_wait(&waiter);
}

SLOW_PATH void exploring_call_begun(void)
{
    static unsigned calls;

    if (own_seat->may_have_threads && main_activity != &this_activity) {
        control_say("second-thread");
        for (;;) /* until mpiexec ends the job */
            pause();
    }
    if (has_windows && ++calls % WINDOW_CALLS_PER_TURN == 0 && !board->is_over)
        question_give_way();
}

static int hold_if(bool is_held)
{
    return is_held ? NOT_YET : AS_USUAL;
}

static int choose_for_receive(const struct receive *receive)
{
    return hold_if(is_programs(receive->from.context) &&
                   (receive->from.rank == MPI_ANY_SOURCE || wildcards_hold(receive->from.context)));
}

static int choose_for_arrival(const struct arrival *arrival)
{
    if (!is_programs(arrival->header.envelope.context))
        return AS_USUAL;
    causes_on_arrival(arrival);
    return hold_if(wildcards_hold(arrival->header.envelope.context));
}

SLOW_PATH int exploring_choose(enum choice_point point, const void *subject, int detail)
{
    const struct requests *list = subject;

    switch (point) {
    case CHOICE_RECEIVE:
        return choose_for_receive(subject);
    case CHOICE_ARRIVAL:
        return choose_for_arrival(subject);
    case CHOICE_PROBE:
        return question_probe(*(const struct address *)subject, detail);
    case CHOICE_ANY:
        return question_requests(MOVE_ANY, *list, 0);
    case CHOICE_MORE:
        return question_requests(MOVE_MORE, *list, detail + 1);
    case CHOICE_ALL:
        return question_requests(MOVE_ALL, *list, 0);
    case CHOICE_CANCEL:
        question_cancel(subject);
    }
    return AS_USUAL;
}

static void obey(const struct move *order, int step)
{
    if (order->kind == MOVE_RECEIVE)
        wildcards_obey(order, step);
    else if (order->kind == MOVE_BUFFER || order->kind == MOVE_LEAVE)
        early_obey(order);
    else
        questions_obey(order, step);
}

SLOW_PATH bool exploring_wait(const struct waiter *waiter)
{
    parking_prepare();
    /* What a transport has refused is under way, so its rank must count as running. */
    if (board->is_over || peers_are_blocked())
        return false;
    if (progress_poll())
        return true;
    wildcards_offer();
    questions_offer();
    early_offer(waiter);
    parking_sleep(waiter);
    if (own_seat->has_order) {
        own_seat->has_order = false;
        obey(&own_seat->order, own_seat->step);
    }
    return true;
}

SLOW_PATH void exploring_packet_sent(int rank)
{
    board_wake(board, rank);
}

SLOW_PATH void exploring_send_queued(const struct send *send)
{
    if (!is_programs(send->to.context))
        return;
    questions_note_progress();
    early_on_send_queued(send);
}

SLOW_PATH size_t exploring_extend_note(void *note, size_t length)
{
    return causes_write(note, length);
}

SLOW_PATH void exploring_receive_started(struct receive *receive)
{
    if (is_programs(receive->from.context)) {
        questions_note_progress();
        wildcards_on_started(receive);
    } else if (receive->from.rank == MPI_ANY_SOURCE) {
        has_windows = true;
        board->gaps |= GAP_WINDOWS;
    } else if (early_is_meeting()) {
        questions_note_progress();
    }
}

SLOW_PATH void exploring_posted(const struct receive *receive)
{
    wildcards_on_posted(receive);
}

SLOW_PATH void exploring_kept(const struct arrival *arrival)
{
    wildcards_on_kept((struct arrival *)arrival);
}

/* What a blocking collective receives is a cause of all that its rank does next. */
static bool is_for_current_collective(const struct receive *receive)
{
    return this_activity.collective && !early_is_meeting() && !receive->request.then &&
           context_use(receive->from.context) == CONTEXT_COLLECTIVE &&
           receive->request.origin.function == this_call.site.function;
}

SLOW_PATH void exploring_matched(const struct receive *receive, const struct arrival *arrival)
{
    questions_note_shown(arrival, false);
    wildcards_on_matched(receive, arrival);
    if (is_for_current_collective(receive)) {
        struct causes causes = causes_of(arrival);
        causes_learn(&causes);
    }
}

SLOW_PATH void exploring_receive_cancelled(const struct receive *receive)
{
    wildcards_on_cancelled(receive);
}

SLOW_PATH void exploring_withdrawn(const struct arrival *arrival)
{
    questions_note_shown(arrival, false);
}

SLOW_PATH void exploring_reported(const struct request *request)
{
    bool is_only_a_look = strstr(this_call.site.function, "Request_get_status");

    wildcards_on_reported(request);
    questions_note_shown(request, is_only_a_look);
    if (request->has_handle && !is_only_a_look)
        questions_note_progress();
}

SLOW_PATH void exploring_released(const struct request *request)
{
    questions_note_shown(request, false);
    wildcards_on_released(request);
    early_on_released(request);
}
