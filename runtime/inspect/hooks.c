/* Each hook of the core, handed on to whichever part wants it. The library is
 * optimised at link time, so in a run that is neither checked nor traced a hook is one test. */
#include "hooks.h"

#include "base/speed.h"
#include "inspect/check/agreement.h"
#include "inspect/check/checked_buffers.h"
#include "inspect/check/checker.h"
#include "inspect/check/seals.h"
#include "inspect/check/wrong_buffers.h"
#include "inspect/control.h"
#include "inspect/exploring/early.h"
#include "inspect/exploring/exploring.h"
#include "inspect/preloaded.h"
#include "inspect/report/activity.h"
#include "inspect/report/crash.h"
#include "inspect/report/debugging.h"
#include "inspect/report/heartbeat.h"
#include "inspect/report/hints.h"
#include "inspect/report/reporter.h"
#include "inspect/report/stall.h"
#include "inspect/report/traffic.h"
#include "inspect/script/script.h"
#include "inspect/simulation/simulation.h"
#include "inspect/trace/messages.h"
#include "p2p/incoming.h"
#include "p2p/outgoing.h"

static bool calls_are_followed; /* for a trace, a simulation or a check: one test for all */

void on_job_joined(int64_t init_began)
{
    preloaded_hide();
#ifdef GLASS_SIMULATION
    simulation_open();
#endif
    observe_open(simulating ? simulation_timestamp() : init_began);
    checker_open();
    calls_are_followed = observed || simulating || checking;
}

void on_initialized(int thread_level)
{
    seals_open(thread_level);
    if (control_socket() < 0)
        return;
    activity_open();
    traffic_open();
    stall_open(thread_level);
    crash_watch();
    debugging_open();
    reporter_start();
    exploring_open(thread_level);
}

void on_finalize_begun(void)
{
    if (checking)
        checker_before_finalize();
    if (simulating)
        simulation_finalize();
    if (exploring)
        exploring_finalize();
}

void on_all_ranks_finalizing(void)
{
    if (checking)
        checker_after_finalize();
    if (control_socket() >= 0)
        reporter_stop();
}

void on_finalized(void)
{
    crash_allow_exit();
    if (simulating)
        simulation_close();
}

void on_fatal_error(const char *message)
{
    control_say("error %s", message);
}

void on_abort(void)
{
    control_say_failing();
    debugging_halt(0);
}

bool has_interpreter(void)
{
    return script_is_running();
}

const void *place_of_caller(const void *caller)
{
    return script_is_running() ? script_caller(caller, calls_are_followed) : caller;
}

SLOW_PATH static void begin_followed_call(void)
{
    if (exploring)
        exploring_call_begun();
    if (checking)
        seals_on_call_begun();
    if (simulating)
        simulation_enter();
    if (observing)
        observe_enter();
}

void on_call_begun(void)
{
    if (heartbeat_is_timing())
        heartbeat_call_begun();
    if (calls_are_followed)
        begin_followed_call();
}

SLOW_PATH static void end_followed_call(void)
{
    if (observed)
        observe_leave();
    if (simulating)
        simulation_leave();
    if (checking)
        seals_on_call_ending();
}

void on_call_ending(void)
{
    if (calls_are_followed)
        end_followed_call();
    if (heartbeat_is_timing())
        heartbeat_call_ending();
}

void on_pcontrol(int level)
{
    observe_pcontrol(level);
}

void on_buffer_used(const struct buffer *data, bool is_written)
{
    if (checking && call_ok())
        examine_buffer(this_call.site, *data, is_written);
}

void on_sendrecv(const struct buffer *out, const struct buffer *in)
{
    if (checking)
        checker_keep_apart(*out, *in, "For one buffer there is MPI_Sendrecv_replace.");
}

bool may_buffer_send(const struct peer *peer)
{
    (void)peer;
    return !checking || early_is_leaving();
}

void on_send_started(struct send *send)
{
    if (checking && !send->is_copy)
        checker_watch(&send->request, send->data, send->to, false);
}

void on_sent_at_once(const struct peer *peer, const struct address *to, int64_t size,
                     const struct site *origin)
{
    if (observing)
        record_sent_at_once(peer, *to, size, *origin);
}

void on_send_queued(const struct send *send)
{
    if (observing)
        record_send_queued(send);
    if (exploring)
        exploring_send_queued(send);
}

size_t note_for_offer(const struct send *send, void *note)
{
    size_t length = checking ? checker_write_note(send, note) : 0;

    return exploring ? exploring_extend_note(note, length) : length;
}

void on_accepted(const struct send *send, bool by_put)
{
    if (observing)
        record_accepted(send, by_put);
}

void on_sent(const struct send *send)
{
    if (observing)
        record_sent(send);
}

bool may_receive_directly(void)
{
    return !checking && !observing;
}

void on_received_directly(const struct address *from, const struct peer *peer,
                          const struct header *header)
{
    if (from->rank == MPI_ANY_SOURCE)
        hints_note_wildcard(this_call.site, *from, peer->rank, *header);
}

void on_receive_started(struct receive *receive)
{
    if (checking)
        checker_watch(&receive->request, receive->data, receive->from, true);
    /* What came before this receive must be seen to have come first, though it has waited in the
     * transport. A drain has a bound, and a transport may hold a few times as much. */
    for (int i = 0; (checking || observing) && i < 8 && progress_drain(); i++)
        continue;
    if (exploring)
        exploring_receive_started(receive);
}

void on_posted(const struct receive *receive)
{
    if (observing)
        record_receive(EVENT_POST, receive, NULL);
    if (exploring)
        exploring_posted(receive);
}

void on_unexpected(const struct arrival *arrival)
{
    if (observing)
        record_receive(EVENT_KEEP, NULL, arrival);
    if (exploring)
        exploring_kept(arrival);
}

void on_match(const struct receive *receive, const struct arrival *arrival)
{
    if (observing)
        record_receive(EVENT_MATCH, receive, arrival);
    if (receive->from.rank == MPI_ANY_SOURCE)
        hints_note_wildcard(receive->request.origin, receive->from, arrival->peer->rank,
                            arrival->header);
    if (checking) {
        checker_on_match(receive, arrival);
        seals_on_match(receive, arrival);
    }
    if (exploring)
        exploring_matched(receive, arrival);
}

void on_filling(const struct receive *receive)
{
    if (checking)
        seals_on_data(receive);
}

void on_filled(const struct receive *receive)
{
    if (checking)
        seals_on_filled(receive);
    if (observing)
        record_receive(EVENT_RECEIVED, receive, NULL);
}

void on_probe_waiting(const struct address *from)
{
    if (observing)
        record_probe(*from);
}

void on_probe_failed(const struct address *from)
{
    activity_probe_failed(from);
}

void on_message_claimed(const struct arrival *arrival)
{
    if (observing)
        record_receive(EVENT_CLAIM, NULL, arrival);
}

void on_receive_cancelled(const struct receive *receive)
{
    if (observing)
        record_receive(EVENT_UNPOST, receive, NULL);
    if (exploring)
        exploring_receive_cancelled(receive);
}

void on_message_withdrawn(const struct arrival *arrival)
{
    if (observing)
        record_receive(EVENT_WITHDRAW, NULL, arrival);
    if (exploring)
        exploring_withdrawn(arrival);
}

void on_requests_awaited(const void *handles, int count)
{
    activity_await(handles, count);
}

void on_request_reported(struct request *request)
{
    if (request->watch)
        checker_unwatch(request, true);
    if (exploring)
        exploring_reported(request);
}

void on_request_released(struct request *request)
{
    if (request->watch)
        checker_unwatch(request, false);
    if (exploring)
        exploring_released(request);
}

void on_peer_met(const struct peer *peer)
{
    traffic_open();
    if (!observed)
        return;
    observe_credit_terms(peer->credit, credit_cost(0));
    observe_route(peer->rank, peer->transport->name,
                  peer->eager_limit > 0 && !checking ? peer->eager_limit : -1);
}

void on_packet_leaving(void)
{
    if (observing)
        record_departure();
}

void on_packet_sent(const struct peer *peer)
{
    traffic_count_sent(peer->rank);
    if (exploring)
        exploring_packet_sent(peer->rank);
}

void on_packet_handled(const struct peer *peer)
{
    traffic_count_handled(peer->rank);
}

void on_repaying(const struct peer *peer)
{
    if (observing)
        record_credit(EVENT_REPAY, peer, peer->credit_owed);
}

void on_repaid(const struct peer *peer)
{
    if (observing)
        record_credit(EVENT_REGAIN, peer, peer->credit);
}

void on_pause(const struct waiter *waiter)
{
    activity_pause(waiter);
}

void on_resume(void)
{
    activity_resume();
}

int longest_sleep_milliseconds(const struct waiter *waiter)
{
    (void)waiter;
    return stall_patience();
}

void on_long_sleep(void)
{
    stall_report_asleep();
}

void on_polled_in_vain(void)
{
    heartbeat_count_poll();
    if (simulating)
        simulation_poll();
}

bool is_time_virtual(void)
{
    return simulating;
}

int64_t virtual_nanoseconds(void)
{
    return simulating ? simulation_time() : 0;
}

void on_drain(void)
{
    if (simulating)
        simulation_catch_up();
}

bool waits_in_virtual_time(const struct waiter *waiter)
{
    if (exploring)
        return exploring_wait(waiter);
    if (simulating)
        simulation_wait(waiter);
    return simulating;
}

static void finish_held_send(void *send)
{
    on_packet_leaving(); /* so that it is recorded as finishing now */
    on_sent(send);
    send_finish(send);
}

bool finishes_in_virtual_time(struct send *send)
{
    return simulating && simulation_holds(send, finish_held_send);
}

int choice_at(enum choice_point point, const void *subject, int detail)
{
    return exploring ? exploring_choose(point, subject, detail) : AS_USUAL;
}

void on_collective_begun(const struct coll_call *call)
{
    this_activity.collective = call;
    if (checking)
        agreement_check(call, this_call.site, early_await_others);
}

void on_collective_ended(void)
{
    this_activity.collective = NULL;
    if (exploring)
        early_collective_ended();
}

void on_collective_requested(const struct coll_call *call, const struct site *origin)
{
    if (checking)
        agreement_check(call, *origin, NULL);
}

void on_collective_exported(struct request *request, const struct coll_call *call)
{
    if (checking)
        declare_buffers(request, call);
}

void on_collective_started(struct request *request)
{
    if (request->watch)
        checker_watch_declared(request);
}

void on_algorithm_chosen(const struct coll *c)
{
    if (observing)
        record_algorithm(c);
}
