/* The times are made up. A rest that must not end during a test begins an hour from now. */
#include "base/yield.h"
#include "base/clock.h"
#include "base/job.h"
#include "unit.h"

static const int64_t MILLISECOND = 1000000, HOUR = INT64_C(3600000000000);

/* One each 4 ms until `end`, with that much processor time between them. */
static void slow_yields(int count, int64_t end, int64_t used)
{
    job.local_size = 8;
    for (int i = 1; i <= count; i++)
        yield_was_slow(end - 4 * MILLISECOND * (count - i), i * used);
}

START_TEST(one_slow_yield_starts_no_rest)
{
    slow_yields(1, clock_nanoseconds(), 1000);
    ck_assert(yielding_pays());
}
END_TEST

START_TEST(slow_yields_start_a_rest)
{
    slow_yields(2, clock_nanoseconds() + HOUR, 1000);
    ck_assert(!yielding_pays());
}
END_TEST

START_TEST(a_rank_with_its_share_of_the_time_does_not_rest)
{
    slow_yields(1, clock_nanoseconds(), 0);
    slow_yields(20, clock_nanoseconds() + 80 * MILLISECOND, MILLISECOND);
    ck_assert(yielding_pays());
}
END_TEST

START_TEST(the_longest_rest_is_under_a_second)
{
    slow_yields(100, clock_nanoseconds() - 1000 * MILLISECOND, 1000);
    ck_assert(yielding_pays());
}
END_TEST

START_TEST(quick_yields_clear_the_suspicion)
{
    slow_yields(100, clock_nanoseconds() - 1000 * MILLISECOND, 0);
    for (int i = 0; i < 100; i++)
        yield_was_quick();
    slow_yields(1, clock_nanoseconds(), 0);
    ck_assert(yielding_pays());
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, one_slow_yield_starts_no_rest);
    tcase_add_test(tests, slow_yields_start_a_rest);
    tcase_add_test(tests, a_rank_with_its_share_of_the_time_does_not_rest);
    tcase_add_test(tests, the_longest_rest_is_under_a_second);
    tcase_add_test(tests, quick_yields_clear_the_suspicion);
}
