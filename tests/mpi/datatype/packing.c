/* Packing by hand, absolute addresses, and the bytes of external32. */
#include "checks.h"

#include <complex.h>
#include <stddef.h>

static void pass_on(const void *sent, int sent_count, MPI_Datatype sent_type, void *into, int count,
                    MPI_Datatype type)
{
    MPI_Sendrecv(sent, sent_count, sent_type, (rank + 1) % size, 0, into, count, type,
                 MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void a_message_of_several_parts(void)
{
    double values[] = {1.5, -2, 1e300}, unpacked[3] = {0};
    char packed[64], received[64];
    int count = 3, position = 0, bytes;
    MPI_Count more_bytes;

    MPI_Pack_size(1, MPI_INT, MPI_COMM_WORLD, &bytes);
    MPI_Pack_size_c(count, MPI_DOUBLE, MPI_COMM_WORLD, &more_bytes);
    MPI_Pack(&count, 1, MPI_INT, packed, sizeof packed, &position, MPI_COMM_WORLD);
    MPI_Pack(values, count, MPI_DOUBLE, packed, sizeof packed, &position, MPI_COMM_WORLD);
    EXPECT_EQUAL(position, bytes + more_bytes);
    pass_on(packed, position, MPI_PACKED, received, sizeof received, MPI_PACKED);

    position = count = 0;
    MPI_Unpack(received, sizeof received, &position, &count, 1, MPI_INT, MPI_COMM_WORLD);
    MPI_Unpack(received, sizeof received, &position, unpacked, count, MPI_DOUBLE, MPI_COMM_WORLD);
    EXPECT(count == 3 && unpacked[0] == 1.5 && unpacked[2] == 1e300);
    EXPECT_EQUAL(position, bytes + more_bytes);
}

static MPI_Datatype type_at_addresses(const int *number, const double *values)
{
    MPI_Aint addresses[2];
    MPI_Datatype type;

    MPI_Get_address(number, &addresses[0]);
    MPI_Get_address(values, &addresses[1]);
    MPI_Type_create_struct(2, (int[]){1, 2}, addresses, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE},
                           &type);
    return committed(type);
}

static void absolute_addresses(void)
{
    int *numbers = scratch(sizeof(int[2]));
    double *values = scratch(sizeof(double[4]));
    MPI_Datatype sent = type_at_addresses(numbers, values);
    MPI_Datatype received = type_at_addresses(numbers + 1, values + 2);
    MPI_Aint first, last;

    numbers[0] = 42;
    values[1] = 0.25;
    pass_on(MPI_BOTTOM, 1, sent, MPI_BOTTOM, 1, received);
    EXPECT(numbers[1] == 42 && values[3] == 0.25);
    MPI_Type_free(&sent);
    MPI_Type_free(&received);

    MPI_Get_address(values, &first);
    MPI_Get_address(values + 3, &last);
    EXPECT_EQUAL(MPI_Aint_diff(first, last), -24);
    EXPECT_EQUAL(MPI_Aint_add(first, 24), last);
}

/* The value packs to these bytes, and they unpack to the value. */
#define EXPECT_EXTERNAL(c_type, value, type, bytes)                                                \
    EXPECT(*(c_type *)through_external32(&(c_type){value}, type, bytes, sizeof(bytes) - 1) ==      \
           (c_type)(value))

static void *through_external32(const void *value, MPI_Datatype type, const char *expected,
                                MPI_Aint length)
{
    char *packed = scratch(length + 1);
    void *unpacked = memset(scratch(extent_of_type(type)), 0x55, extent_of_type(type));
    MPI_Aint position = 1, needed;

    MPI_Pack_external_size("external32", 1, type, &needed);
    EXPECT_EQUAL(needed, length);
    MPI_Pack_external("external32", value, 1, type, packed, length + 1, &position);
    EXPECT(position == length + 1 && memcmp(packed + 1, expected, length) == 0);
    position = 1;
    MPI_Unpack_external("external32", packed, length + 1, &position, unpacked, 1, type);
    EXPECT_EQUAL(position, length + 1);
    return unpacked;
}

static void external32_is_big_endian_with_fixed_sizes(void)
{
    EXPECT_EXTERNAL(char, 'a', MPI_CHAR, "a");
    EXPECT_EXTERNAL(bool, true, MPI_C_BOOL, "\1");
    EXPECT_EXTERNAL(wchar_t, 0xFFFD, MPI_WCHAR, "\xFF\xFD");
    EXPECT_EXTERNAL(short, -2, MPI_SHORT, "\xFF\xFE");
    EXPECT_EXTERNAL(int, 0x01020304, MPI_INT, "\1\2\3\4");
    EXPECT_EXTERNAL(long, -2, MPI_LONG, "\xFF\xFF\xFF\xFE");
    EXPECT_EXTERNAL(unsigned long, 0xFFFFFFFE, MPI_UNSIGNED_LONG, "\xFF\xFF\xFF\xFE");
    EXPECT_EXTERNAL(long long, 0x0102030405060700, MPI_LONG_LONG, "\1\2\3\4\5\6\7\0");
    EXPECT_EXTERNAL(float, 1.5, MPI_FLOAT, "\x3F\xC0\0\0");
    EXPECT_EXTERNAL(double, -1.5, MPI_DOUBLE, "\xBF\xF8\0\0\0\0\0\0");
    EXPECT_EXTERNAL(long double, 1 + 0x1p-63L, MPI_LONG_DOUBLE,
                    "\x3F\xFF\0\0\0\0\0\0\0\2\0\0\0\0\0\0");
    EXPECT_EXTERNAL(float complex, 1.5 + 2 * I, MPI_C_FLOAT_COMPLEX, "\x3F\xC0\0\0\x40\0\0\0");
}

static void external32_of_members_that_change_size(void)
{
    struct pair {
        long value;
        int index;
    } pairs[] = {{-3, 1}, {4, 2}};
    MPI_Datatype type;
    MPI_Count needed;

    MPI_Type_contiguous(2, MPI_LONG_INT, &type);
    const struct pair *back =
        through_external32(pairs, committed(type), "\xFF\xFF\xFF\xFD\0\0\0\1\0\0\0\4\0\0\0\2", 16);
    EXPECT(back[0].value == -3 && back[0].index == 1 && back[1].value == 4 && back[1].index == 2);
    MPI_Pack_external_size_c("external32", 1000000000, type, &needed);
    EXPECT_EQUAL(needed, 16000000000);
    MPI_Type_free(&type);
}

static void a_refused_call_changes_nothing(void)
{
    int numbers[2] = {1, 2}, position = 1;
    char packed[8] = "1234567";
    MPI_Aint place = 1;

    let_errors_return();
    EXPECT_ERROR(MPI_Pack(numbers, 2, MPI_INT, packed, 8, &position, MPI_COMM_WORLD),
                 MPI_ERR_TRUNCATE, "8 bytes from position 1, but outsize is only 8");
    EXPECT_ERROR(MPI_Unpack(packed, 8, &position, numbers, 2, MPI_INT, MPI_COMM_WORLD),
                 MPI_ERR_TRUNCATE, "insize is only 8");
    EXPECT_ERROR(MPI_Pack(numbers, 1, MPI_INT, packed, 8, &(int){-1}, MPI_COMM_WORLD), MPI_ERR_ARG,
                 "position is -1");
    EXPECT_ERROR(MPI_Pack_external("external32", numbers, 2, MPI_INT, packed, 8, &place),
                 MPI_ERR_TRUNCATE, "outsize is only 8");
    EXPECT_ERROR(MPI_Unpack_external("native", packed, 8, &place, numbers, 1, MPI_INT),
                 MPI_ERR_UNSUPPORTED_DATAREP, "\"native\"");
    EXPECT(position == 1 && place == 1 && numbers[0] == 1 && strcmp(packed, "1234567") == 0);
}

const struct test tests[] = {
    TEST(a_message_of_several_parts),
    TEST(absolute_addresses),
    TEST(external32_is_big_endian_with_fixed_sizes),
    TEST(external32_of_members_that_change_size),
    TEST(a_refused_call_changes_nothing),
    {0},
};
