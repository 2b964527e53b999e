/* The times are made up. A rest that must not end during a test begins an hour from now. */
#include "base/yield.h"
#include "base/clock.h"
#include "unit.h"

static const int64_t MILLISECOND = 1000000, HOUR = INT64_C(3600000000000);

static void took(int64_t ended, int64_t nanoseconds, int times)
{
    for (int i = 0; i < times; i++)
        yield_took(ended - nanoseconds, ended);
}

START_TEST(quick_yields_pay)
{
    took(clock_nanoseconds() + HOUR, 10000, 1000);
    ck_assert(yielding_pays());
}
END_TEST

START_TEST(one_slow_yield_starts_no_rest)
{
    took(clock_nanoseconds(), 4 * MILLISECOND, 1);
    ck_assert(yielding_pays());
}
END_TEST

START_TEST(slow_yields_start_a_rest)
{
    took(clock_nanoseconds() + HOUR, 4 * MILLISECOND, 2);
    ck_assert(!yielding_pays());
}
END_TEST

START_TEST(the_longest_rest_is_under_a_second)
{
    took(clock_nanoseconds() - 1000 * MILLISECOND, 4 * MILLISECOND, 1000);
    ck_assert(yielding_pays());
}
END_TEST

START_TEST(quick_yields_clear_the_suspicion)
{
    took(1000 * MILLISECOND, 4 * MILLISECOND, 1000);
    took(1000 * MILLISECOND, 10000, 100);
    took(clock_nanoseconds(), 4 * MILLISECOND, 1);
    ck_assert(yielding_pays());
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, quick_yields_pay);
    tcase_add_test(tests, one_slow_yield_starts_no_rest);
    tcase_add_test(tests, slow_yields_start_a_rest);
    tcase_add_test(tests, the_longest_rest_is_under_a_second);
    tcase_add_test(tests, quick_yields_clear_the_suspicion);
}
