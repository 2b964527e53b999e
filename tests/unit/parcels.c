#include "transports/shm/parcels.h"
#include "base/memory.h"
#include "unit.h"

enum { RANKS = 3, LENGTH = 100000 };

static void open_parcels(int ranks)
{
    parcels_open(map_memory(-1, parcels_bytes(RANKS), "the test"), ranks);
}

START_TEST(a_parcel_is_free_once_its_last_holder_lets_go)
{
    open_parcels(RANKS);

    char *parcel = parcel_take(LENGTH);
    while (parcel_take(LENGTH))
        continue;
    parcel_hold(parcel + LENGTH - 1);
    parcel_release(parcel);
    ck_assert_ptr_null(parcel_take(LENGTH));
    parcel_release(parcel + LENGTH - 1);
    ck_assert_ptr_eq(parcel_take(LENGTH), parcel);
}
END_TEST

START_TEST(only_a_parcels_bytes_are_in_one)
{
    char own = 0;

    open_parcels(RANKS);
    ck_assert(is_in_parcel((char *)parcel_take(LENGTH) + LENGTH - 1));
    ck_assert(!is_in_parcel(&own));
    ck_assert(!is_in_parcel(NULL));
}
END_TEST

START_TEST(there_is_none_for_too_much_data_or_for_two_ranks)
{
    open_parcels(RANKS);
    ck_assert_ptr_null(parcel_take(parcels_bytes(RANKS)));
    open_parcels(2);
    ck_assert_ptr_null(parcel_take(LENGTH));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_parcel_is_free_once_its_last_holder_lets_go);
    tcase_add_test(tests, only_a_parcels_bytes_are_in_one);
    tcase_add_test(tests, there_is_none_for_too_much_data_or_for_two_ranks);
}
