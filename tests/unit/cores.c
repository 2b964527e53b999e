/* Counting the cores, and dealing ranks over them. */
#include "unit.h"

#include "base/cores.h"

#include <sched.h>

START_TEST(only_the_cores_of_the_mask_count)
{
    cpu_set_t mask, one;

    ck_assert_int_eq(sched_getaffinity(0, sizeof mask, &mask), 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    ck_assert_int_eq(cores_usable(), 1);
    ck_assert_int_eq(sched_setaffinity(0, sizeof mask, &mask), 0);
}
END_TEST

START_TEST(spreading_binds_no_rank)
{
    cpu_set_t before, after;

    ck_assert_int_eq(sched_getaffinity(0, sizeof before, &before), 0);
    for (int index = 0; index < 17; index++) {
        cores_spread(index, 17);
        ck_assert_int_eq(sched_getaffinity(0, sizeof after, &after), 0);
        ck_assert(CPU_EQUAL(&before, &after));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, only_the_cores_of_the_mask_count);
    tcase_add_test(tests, spreading_binds_no_rank);
}
