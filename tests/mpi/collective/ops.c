/* Every predefined op on every kind of type, against the same expression in plain C. */
#include "../harness.h"

#include <complex.h>

enum { COUNT = 131 }; /* whole vectors of any width, and a remainder */

/* Small enough that no product overflows; zeros and ties are common. */
static int small(void)
{
    return (int)draw(7) - 3;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define CHECK(type, datatype, op, value, expression)                                               \
    do {                                                                                           \
        type in[COUNT], inout[COUNT], expected[COUNT];                                             \
        for (int i = 0; i < COUNT; i++) {                                                          \
            type a = in[i] = (type)(value), b = inout[i] = (type)(value);                          \
            expected[i] = (type)(expression);                                                      \
        }                                                                                          \
        MPI_Reduce_local(in, inout, COUNT, datatype, op);                                          \
        for (int i = 0; i < COUNT; i++)                                                            \
            expect(inout[i] == expected[i], #op " on " #datatype, __FILE__, __LINE__);             \
    } while (0)

#define CHECK_NUMBER(type, datatype, value)                                                        \
    CHECK(type, datatype, MPI_SUM, value, a + b);                                                  \
    CHECK(type, datatype, MPI_PROD, value, 1LL * a * b)

#define CHECK_ORDERED(type, datatype)                                                              \
    CHECK_NUMBER(type, datatype, small());                                                         \
    CHECK(type, datatype, MPI_MIN, small(), a < b ? a : b);                                        \
    CHECK(type, datatype, MPI_MAX, small(), a > b ? a : b)

#define CHECK_TRUTH(type, datatype)                                                                \
    CHECK(type, datatype, MPI_LAND, small(), a &&b);                                               \
    CHECK(type, datatype, MPI_LOR, small(), a || b);                                               \
    CHECK(type, datatype, MPI_LXOR, small(), !a != !b)

#define CHECK_BITS(type, datatype)                                                                 \
    CHECK(type, datatype, MPI_BAND, small(), a &b);                                                \
    CHECK(type, datatype, MPI_BOR, small(), a | b);                                                \
    CHECK(type, datatype, MPI_BXOR, small(), a ^ b)

#define CHECK_INTEGER(type, datatype)                                                              \
    CHECK_ORDERED(type, datatype);                                                                 \
    CHECK_TRUTH(type, datatype);                                                                   \
    CHECK_BITS(type, datatype)

/* Ranks 1 and up tie for the largest value, and the lowest index must win. */
#define CHECK_PAIR(value_type, index_type, datatype)                                               \
    do {                                                                                           \
        struct {                                                                                   \
            value_type value;                                                                      \
            index_type index;                                                                      \
        } mine[2] = {{rank > 0, size - rank}, {-(rank > 0), rank}}, most[2], least[2];             \
        MPI_Allreduce(mine, most, 2, datatype, MPI_MAXLOC, MPI_COMM_WORLD);                        \
        MPI_Allreduce(mine, least, 2, datatype, MPI_MINLOC, MPI_COMM_WORLD);                       \
        EXPECT(most[0].value == (size > 1) && most[0].index == 1);                                 \
        EXPECT(most[1].value == 0 && most[1].index == 0);                                          \
        EXPECT(least[0].value == 0 && least[0].index == size);                                     \
        EXPECT(least[1].value == -(size > 1) && least[1].index == (size > 1));                     \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

static void signed_integers(void)
{
    CHECK_INTEGER(signed char, MPI_SIGNED_CHAR);
    CHECK_INTEGER(short, MPI_SHORT);
    CHECK_INTEGER(int, MPI_INT);
    CHECK_INTEGER(long, MPI_LONG);
    CHECK_INTEGER(MPI_Aint, MPI_AINT);
    CHECK_ORDERED(__int128, MPI_INTEGER16);
}

static void unsigned_integers(void)
{
    CHECK_INTEGER(uint8_t, MPI_UINT8_T);
    CHECK_INTEGER(unsigned short, MPI_UNSIGNED_SHORT);
    CHECK_INTEGER(unsigned long, MPI_UNSIGNED_LONG);
    CHECK(unsigned, MPI_UNSIGNED, MPI_MIN, small(), a < b ? a : b);
    CHECK(unsigned, MPI_UNSIGNED, MPI_MAX, small(), a > b ? a : b);
    CHECK_TRUTH(bool, MPI_C_BOOL);
    CHECK_BITS(unsigned char, MPI_BYTE);
}

static void floating_point(void)
{
    CHECK_ORDERED(float, MPI_FLOAT);
    CHECK_ORDERED(double, MPI_DOUBLE);
    CHECK_ORDERED(long double, MPI_LONG_DOUBLE);
    CHECK_NUMBER(float complex, MPI_C_FLOAT_COMPLEX, small() + small() * I);
    CHECK_NUMBER(double complex, MPI_C_DOUBLE_COMPLEX, small() + small() * I);
    CHECK_NUMBER(long double complex, MPI_C_LONG_DOUBLE_COMPLEX, small() + small() * I);
}

static void pairs(void)
{
    CHECK_PAIR(short, int, MPI_SHORT_INT);
    CHECK_PAIR(int, int, MPI_2INT);
    CHECK_PAIR(long, int, MPI_LONG_INT);
    CHECK_PAIR(float, int, MPI_FLOAT_INT);
    CHECK_PAIR(double, int, MPI_DOUBLE_INT);
    CHECK_PAIR(long double, int, MPI_LONG_DOUBLE_INT);
    CHECK_PAIR(float, float, MPI_2REAL);
    CHECK_PAIR(double, double, MPI_2DOUBLE_PRECISION);
}

static void subtract(void *in, void *inout, MPI_Count *count, MPI_Datatype *type)
{
    EXPECT(*type == MPI_INT);
    for (MPI_Count i = 0; i < *count; i++)
        ((int *)inout)[i] = ((int *)in)[i] - ((int *)inout)[i];
}

static void user_op(void)
{
    MPI_Op op;
    int in[2] = {10, 20}, inout[2] = {1, 2}, commutes;

    MPI_Op_create_c(subtract, false, &op);
    MPI_Reduce_local_c(in, inout, 2, MPI_INT, op);
    EXPECT(inout[0] == 9 && inout[1] == 18);
    MPI_Op_commutative(op, &commutes);
    EXPECT(!commutes);
    MPI_Op_commutative(MPI_SUM, &commutes);
    EXPECT(commutes);
    MPI_Op_free(&op);
    EXPECT(op == MPI_OP_NULL);
}

static void ops_that_do_not_fit(void)
{
    double in[2] = {0}, inout[2] = {0};
    MPI_Datatype two, copy;
    MPI_Op sum = MPI_SUM;

    let_errors_return();
    EXPECT_EQUAL(MPI_Reduce_local(in, inout, 1, MPI_DOUBLE, MPI_BAND), MPI_ERR_OP);
    EXPECT_EQUAL(MPI_Reduce_local(in, inout, 1, MPI_DOUBLE, MPI_LOR), MPI_ERR_OP);
    EXPECT_EQUAL(MPI_Reduce_local(in, inout, 1, MPI_DOUBLE, MPI_MAXLOC), MPI_ERR_OP);
    EXPECT_EQUAL(MPI_Reduce_local(in, inout, 1, MPI_2INT, MPI_MAX), MPI_ERR_OP);
    EXPECT_EQUAL(MPI_Reduce_local(in, inout, 1, MPI_BYTE, MPI_SUM), MPI_ERR_OP);
    EXPECT_EQUAL(MPI_Reduce_local(in, inout, 1, MPI_C_DOUBLE_COMPLEX, MPI_MIN), MPI_ERR_OP);
    EXPECT_EQUAL(MPI_Reduce_local(in, inout, 1, MPI_INT, MPI_REPLACE), MPI_ERR_OP);
    EXPECT_EQUAL(MPI_Reduce_local(in, inout, 1, MPI_INT, MPI_OP_NULL), MPI_ERR_OP);
    EXPECT_EQUAL(MPI_Op_free(&sum), MPI_ERR_OP);

    MPI_Type_contiguous(2, MPI_DOUBLE, &two);
    MPI_Type_commit(&two);
    MPI_Type_dup(MPI_DOUBLE, &copy);
    EXPECT_EQUAL(MPI_Reduce_local(in, inout, 1, two, MPI_SUM), MPI_ERR_OP);
    EXPECT_EQUAL(MPI_Reduce_local(in, inout, 1, copy, MPI_SUM), MPI_SUCCESS);
    MPI_Type_free(&two);
    MPI_Type_free(&copy);
}

const struct test tests[] = {
    TEST(signed_integers),
    TEST(unsigned_integers),
    TEST(floating_point),
    TEST(pairs),
    TEST(user_op),
    TEST(ops_that_do_not_fit),
    {0},
};
