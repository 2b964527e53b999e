#include "base/spare.h"
#include "unit.h"

#include <string.h>

START_TEST(memory_is_as_large_as_it_is_said_to_be)
{
    for (size_t size = 0; size < 1 << 20; size = 3 * size + 1) {
        char *memory = spare_take(size);

        ck_assert_uint_ge(spare_size(size), size);
        ck_assert_uint_le(spare_size(size), 2 * size + 512);
        ck_assert_uint_eq(spare_size(spare_size(size)), spare_size(size));
        memset(memory, 1, spare_size(size));
        spare_give(memory, size);
    }
}
END_TEST

START_TEST(what_is_given_back_serves_a_like_request)
{
    void *first = spare_take(5000), *second = spare_take(5000);

    ck_assert_ptr_ne(first, second);
    spare_give(second, 5000);

    void *larger = spare_take(9000), *alike = spare_take(8000);
#ifndef __SANITIZE_ADDRESS__ /* which keeps nothing */
    ck_assert_ptr_ne(larger, second);
    ck_assert_ptr_eq(alike, second);
#endif
    spare_give(first, 5000);
    spare_give(larger, 9000);
    spare_give(alike, 8000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, memory_is_as_large_as_it_is_said_to_be);
    tcase_add_test(tests, what_is_given_back_serves_a_like_request);
}
