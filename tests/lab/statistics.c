/* Medians, intervals and fits, on data whose answers are known. */
#include "lab/statistics.h"

#include "unit.h"

#include <math.h>

enum { SIZES = 10 };

static void make_line(struct timing *curve, double setup, double bandwidth)
{
    for (int i = 0; i < SIZES; i++)
        curve[i] = (struct timing){8 << (2 * i), setup + (8 << (2 * i)) / bandwidth};
}

/* From the tables of the sign test: the ranks of the interval's ends, and its exact level. */
static const struct {
    int count, low, high;
    double confidence;
} sign_test[] = {{1, 1, 1, 0},       {3, 1, 3, 0.75},      {6, 1, 6, 0.96875},
                 {9, 2, 8, 0.96094}, {20, 6, 15, 0.95861}, {100, 40, 61, 0.96480}};

START_TEST(intervals_are_those_of_the_sign_test)
{
    int count = sign_test[_i].count;
    double samples[100];

    for (int i = 0; i < count; i++)
        samples[i] = 1 + i * 7 % count; /* 1 to count, out of order */

    struct estimate estimate = estimate_from(samples, count);
    ck_assert_double_eq(estimate.median, (count + 1) / 2.0);
    ck_assert_double_eq(estimate.low, sign_test[_i].low);
    ck_assert_double_eq(estimate.high, sign_test[_i].high);
    ck_assert_double_eq_tol(confidence(count), sign_test[_i].confidence, 1e-5);
}
END_TEST

START_TEST(a_ratio_takes_the_worst_ends)
{
    struct estimate ratio = estimate_ratio((struct estimate){6, 4, 8}, (struct estimate){2, 1, 4});

    ck_assert(ratio.median == 3 && ratio.low == 1 && ratio.high == 8);
}
END_TEST

START_TEST(an_exact_line_is_recovered)
{
    struct timing curve[SIZES];

    make_line(curve, 50e-6, 125e6);
    struct line line = fit_line(curve, SIZES);
    ck_assert_double_eq_tol(line.setup / 50e-6, 1, 1e-9);
    ck_assert_double_eq_tol(line.bandwidth / 125e6, 1, 1e-9);
    ck_assert_double_eq_tol(line.misfit, 0, 1e-9);
    ck_assert_double_eq_tol(half_bandwidth_size(curve, SIZES) / (50e-6 * 125e6), 1, 0.01);
}
END_TEST

START_TEST(a_slow_longest_message_does_not_decide_the_setup)
{
    struct timing curve[SIZES];

    make_line(curve, 200e-9, 10e9);
    curve[SIZES - 1].seconds *= 2;
    ck_assert_double_eq_tol(fit_line(curve, SIZES).setup / 200e-9, 1, 0.02);
}
END_TEST

START_TEST(the_setup_is_never_negative)
{
    struct line line = fit_line((struct timing[]){{1000, 1e-6}, {2000, 4e-6}}, 2);

    ck_assert_double_eq(line.setup, 0);
    ck_assert(line.bandwidth > 0.5e9 && line.bandwidth < 1e9);
}
END_TEST

START_TEST(too_little_data_give_no_figure)
{
    struct timing falling[] = {{8, 2e-6}, {64, 1e-6}};

    ck_assert_double_nan(estimate_from(NULL, 0).median);
    ck_assert_double_nan(fit_line(falling, 1).setup);
    ck_assert_double_nan(fit_line(falling, 2).bandwidth);
    ck_assert_double_nan(half_bandwidth_size(falling, 1));
    ck_assert_double_nan(crossover_size(NULL, NULL, 0));
}
END_TEST

START_TEST(one_disturbed_size_does_not_move_the_crossover)
{
    struct timing eager[SIZES], rendezvous[SIZES];

    make_line(eager, 1e-6, 1e9);
    make_line(rendezvous, 3e-6, 2e9); /* they cross at 4000 bytes */
    ck_assert_double_eq(crossover_size(eager, rendezvous, SIZES), 8192);
    eager[1].seconds *= 4;
    ck_assert_double_eq(crossover_size(eager, rendezvous, SIZES), 8192);
    make_line(rendezvous, 3e-6, 0.5e9);
    ck_assert_double_infinite(crossover_size(eager, rendezvous, SIZES));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, intervals_are_those_of_the_sign_test, 0,
                        sizeof sign_test / sizeof *sign_test);
    tcase_add_test(tests, a_ratio_takes_the_worst_ends);
    tcase_add_test(tests, an_exact_line_is_recovered);
    tcase_add_test(tests, a_slow_longest_message_does_not_decide_the_setup);
    tcase_add_test(tests, the_setup_is_never_negative);
    tcase_add_test(tests, too_little_data_give_no_figure);
    tcase_add_test(tests, one_disturbed_size_does_not_move_the_crossover);
}
