/* The PMI server, without sockets. */
#include "job/pmi_server.h"
#include "support.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char replies[2][2048];
static struct pmi_server server;

static void keep_reply(int rank, const char *line)
{
    snprintf(replies[rank], sizeof replies[rank], "%s", line);
}

static const char *ask(int rank, const char *line)
{
    replies[rank][0] = '\0';
    pmi_server_handle(&server, rank, line);
    return replies[rank];
}

static void open_server(void)
{
    server = (struct pmi_server){.size = 2, .job_name = "job", .reply = keep_reply};
    pmi_server_open(&server);
    for (int rank = 0; rank < 2; rank++)
        ck_assert_str_eq(ask(rank, "cmd=init pmi_version=1 pmi_subversion=1"),
                         "cmd=response_to_init rc=0 pmi_version=1 pmi_subversion=1");
}

static void close_server(void)
{
    pmi_server_close(&server);
}

START_TEST(questions_are_answered)
{
    server.clients[1].application = 3;
    ck_assert_str_eq(ask(1, "cmd=get_appnum"), "cmd=appnum rc=0 appnum=3");
    ck_assert_str_eq(ask(0, "cmd=get_universe_size"), "cmd=universe_size rc=0 size=2");
    ck_assert_str_eq(ask(0, "cmd=get_my_kvsname"), "cmd=my_kvsname rc=0 kvsname=job");
    ck_assert_str_eq(ask(0, "cmd=get_maxes"),
                     "cmd=maxes rc=0 kvsname_max=256 keylen_max=64 vallen_max=1024");
}
END_TEST

START_TEST(a_value_is_stored_and_replaced)
{
    ck_assert_str_eq(ask(1, "cmd=get kvsname=job key=k"), "cmd=get_result rc=-1 msg=key_not_found");
    ck_assert_str_eq(ask(0, "cmd=put kvsname=job key=k value=first"), "cmd=put_result rc=0");
    ck_assert_str_eq(ask(0, "value=key=a=b  key=k cmd=put"), "cmd=put_result rc=0");
    ck_assert_str_eq(ask(1, "cmd=get kvsname=job key=k"), "cmd=get_result rc=0 value=key=a=b");
}
END_TEST

START_TEST(an_overlong_value_is_refused)
{
    char *line = format_text("cmd=put key=k value=%02000d", 0);

    ck_assert(starts_with(ask(0, line), "cmd=put_result rc=-1"));
    free(line);
}
END_TEST

START_TEST(a_barrier_waits_for_all_and_can_be_used_again)
{
    for (int first = 0; first < 2; first++) {
        ck_assert_str_eq(ask(first, "cmd=barrier_in"), "");
        ck_assert_str_eq(ask(!first, "cmd=barrier_in"), "cmd=barrier_out rc=0");
        ck_assert_str_eq(replies[first], "cmd=barrier_out rc=0");
    }
    ck_assert_str_eq(ask(0, "cmd=finalize"), "cmd=finalize_ack rc=0");
    ck_assert_int_eq(server.clients[0].stage, PMI_FINALIZED);
}
END_TEST

START_TEST(an_abort_carries_its_code)
{
    struct pmi_event event = pmi_server_handle(&server, 0, "cmd=abort exitcode=-7");

    ck_assert_int_eq(event.kind, PMI_EVENT_ABORT);
    ck_assert_int_eq(event.exit_code, -7);
    ck_assert_int_eq(pmi_server_handle(&server, 0, "cmd=abort").exit_code, 1);
}
END_TEST

static const char *const misuses[] = {
    "", "cmd=", "mcmd=spawn", "cmd=init pmi_version=1", "cmd=barrier_in", "cmd=finalize"};

START_TEST(misuse_is_reported_and_releases_nobody)
{
    ask(0, "cmd=barrier_in");
    ck_assert_int_eq(pmi_server_handle(&server, 0, misuses[_i]).kind, PMI_EVENT_MISUSE);
    ck_assert_str_eq(replies[0], "");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_server, close_server);
    tcase_add_test(tests, questions_are_answered);
    tcase_add_test(tests, a_value_is_stored_and_replaced);
    tcase_add_test(tests, an_overlong_value_is_refused);
    tcase_add_test(tests, a_barrier_waits_for_all_and_can_be_used_again);
    tcase_add_test(tests, an_abort_carries_its_code);
    tcase_add_loop_test(tests, misuse_is_reported_and_releases_nobody, 0, LENGTH_OF(misuses));
}
