/* Frames between mpiexec and an agent. */
#include "io/frame.h"
#include "unit.h"

#include <string.h>

static struct bytes framed(const char *data, size_t length)
{
    struct bytes bytes = {0};

    frame_append(&bytes, &(struct message){MESSAGE_OUTPUT, 7, -(INT64_C(1) << 40), data, length});
    return bytes;
}

START_TEST(a_frame_may_arrive_a_byte_at_a_time)
{
    struct bytes sent = framed("a\0\nb", 4), received = {0};
    struct message message;

    for (size_t i = 0; i < sent.length; i++) {
        ck_assert_int_eq(frame_take(&received, &message), FRAME_INCOMPLETE);
        bytes_append(&received, sent.front + i, 1);
    }
    ck_assert_int_eq(frame_take(&received, &message), FRAME_TAKEN);
    ck_assert_int_eq(message.kind, MESSAGE_OUTPUT);
    ck_assert_int_eq(message.rank, 7);
    ck_assert_int_eq(message.value, -(INT64_C(1) << 40));
    ck_assert_uint_eq(message.length, 4);
    ck_assert_mem_eq(message.data, "a\0\nb", 5);
    ck_assert_uint_eq(received.length, 0);
    bytes_free(&sent);
    bytes_free(&received);
}
END_TEST

START_TEST(damage_is_noticed)
{
    const size_t kind_length_and_newline[] = {1, 20, 27};
    struct bytes bytes = framed("abc", 3);
    struct message message;

    bytes.front[kind_length_and_newline[_i]] = 'x';
    ck_assert_int_eq(frame_take(&bytes, &message), FRAME_INVALID);
    bytes_free(&bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_frame_may_arrive_a_byte_at_a_time);
    tcase_add_loop_test(tests, damage_is_noticed, 0, 3);
}
