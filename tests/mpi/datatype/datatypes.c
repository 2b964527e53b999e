/* Asking about datatypes, taking them apart, and misusing them. What the constructors build is
 * checked in random_types.c. */
#include "checks.h"

#include <complex.h>
#include <stddef.h>
#include <stdio.h>

#define INTS(...)   ((int[]){__VA_ARGS__})
#define AINTS(...)  ((MPI_Aint[]){__VA_ARGS__})
#define COUNTS(...) ((MPI_Count[]){__VA_ARGS__})

static bool is_named(MPI_Datatype type, const char *expected)
{
    char name[MPI_MAX_OBJECT_NAME];
    int length;

    MPI_Type_get_name(type, name, &length);
    return strcmp(name, expected) == 0 && length == (int)strlen(expected);
}

#define EXPECT_LIKE(type, c_type)                                                                  \
    (EXPECT_EQUAL(size_of_type(type), sizeof(c_type)),                                             \
     EXPECT_EQUAL(extent_of_type(type), sizeof(c_type)), EXPECT(is_named(type, #type)))

static void predefined_types_are_those_of_c(void)
{
    EXPECT_LIKE(MPI_CHAR, char);
    EXPECT_LIKE(MPI_WCHAR, wchar_t);
    EXPECT_LIKE(MPI_SHORT, short);
    EXPECT_LIKE(MPI_INT, int);
    EXPECT_LIKE(MPI_UNSIGNED_LONG, unsigned long);
    EXPECT_LIKE(MPI_UINT16_T, uint16_t);
    EXPECT_LIKE(MPI_INT64_T, int64_t);
    EXPECT_LIKE(MPI_AINT, MPI_Aint);
    EXPECT_LIKE(MPI_OFFSET, MPI_Offset);
    EXPECT_LIKE(MPI_COUNT, MPI_Count);
    EXPECT_LIKE(MPI_C_BOOL, bool);
    EXPECT_LIKE(MPI_FLOAT, float);
    EXPECT_LIKE(MPI_DOUBLE, double);
    EXPECT_LIKE(MPI_LONG_DOUBLE, long double);
    EXPECT_LIKE(MPI_C_DOUBLE_COMPLEX, double complex);
    EXPECT_LIKE(MPI_C_LONG_DOUBLE_COMPLEX, long double complex);
}

static void a_struct_is_padded_as_in_c(void)
{
    struct padded {
        long double value;
        int index;
    };
    MPI_Datatype type;

    MPI_Type_create_struct(2, INTS(1, 1), AINTS(0, offsetof(struct padded, index)),
                           (MPI_Datatype[]){MPI_LONG_DOUBLE, MPI_INT}, &type);
    EXPECT_EQUAL(extent_of_type(type), sizeof(struct padded));
    EXPECT_EQUAL(extent_of_type(MPI_LONG_DOUBLE_INT), sizeof(struct padded));
    EXPECT_EQUAL(size_of_type(MPI_LONG_DOUBLE_INT), sizeof(long double) + sizeof(int));
    MPI_Type_free(&type);
    EXPECT(type == MPI_DATATYPE_NULL);
}

static void every_form_of_an_inquiry_agrees(void)
{
    MPI_Datatype inner, type;
    MPI_Count found[9];

    MPI_Type_create_hindexed_block(2, 1, AINTS(24, 8), MPI_INT, &inner);
    MPI_Type_create_resized(inner, -4, 100, &type);
    MPI_Type_size_x(type, &found[0]);
    MPI_Type_get_extent_x(type, &found[1], &found[2]);
    MPI_Type_get_extent_c(type, &found[3], &found[4]);
    MPI_Type_get_true_extent_x(type, &found[5], &found[6]);
    MPI_Type_get_true_extent_c(type, &found[7], &found[8]);
    EXPECT(memcmp(found, COUNTS(8, -4, 100, -4, 100, 8, 20, 8, 20), sizeof found) == 0);
    MPI_Type_free(&inner);
    MPI_Type_free(&type);
}

enum { MOST_ARGUMENTS = 16 };

/* Checks a type of MPI_INTs against "integers; addresses; large counts", and frees it. */
static void expect_contents(MPI_Datatype *type, int expected_combiner, const char *expected)
{
    MPI_Count counts[3], type_count, numbers[3][MOST_ARGUMENTS];
    MPI_Datatype types[MOST_ARGUMENTS];
    int combiner, integers[MOST_ARGUMENTS], narrow[3];
    char text[256] = "";

    MPI_Type_get_envelope_c(*type, &counts[0], &counts[1], &counts[2], &type_count, &combiner);
    EXPECT_EQUAL(combiner, expected_combiner);
    if (counts[2] == 0) {
        MPI_Type_get_envelope(*type, &narrow[0], &narrow[1], &narrow[2], &combiner);
        EXPECT(narrow[0] == counts[0] && narrow[1] == counts[1] && narrow[2] == type_count);
        MPI_Type_get_contents(*type, narrow[0], narrow[1], narrow[2], integers, numbers[1], types);
    } else {
        MPI_Type_get_contents_c(*type, counts[0], counts[1], counts[2], type_count, integers,
                                numbers[1], numbers[2], types);
    }
    for (int kind = 0, length = 0; kind < 3; kind++) {
        for (int i = 0; i < counts[kind]; i++)
            length += sprintf(text + length, length ? " %lld" : "%lld",
                              (long long)(kind ? numbers[kind][i] : integers[i]));
        length += sprintf(text + length, "%s", kind < 2 ? ";" : "");
    }
    if (strcmp(text, expected) != 0)
        fail(text, __FILE__, __LINE__);
    EXPECT_EQUAL(type_count, combiner == MPI_COMBINER_STRUCT ? 2 : 1);
    EXPECT(types[0] == MPI_INT && types[type_count - 1] == MPI_INT);
    MPI_Type_free(type);
}

static void contents_are_the_arguments(void)
{
    MPI_Datatype type;

    MPI_Type_dup(MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_DUP, ";;");
    MPI_Type_contiguous(3, MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_CONTIGUOUS, "3;;");
    MPI_Type_vector(3, 2, -5, MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_VECTOR, "3 2 -5;;");
    MPI_Type_create_hvector(3, 2, 40, MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_HVECTOR, "3 2; 40;");
    MPI_Type_indexed(2, INTS(1, 0), INTS(7, 4), MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_INDEXED, "2 1 0 7 4;;");
    MPI_Type_create_hindexed(2, INTS(1, 3), AINTS(0, 8), MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_HINDEXED, "2 1 3; 0 8;");
    MPI_Type_create_indexed_block(2, 3, INTS(7, 4), MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_INDEXED_BLOCK, "2 3 7 4;;");
    MPI_Type_create_hindexed_block(2, 3, AINTS(0, 16), MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_HINDEXED_BLOCK, "2 3; 0 16;");
    MPI_Type_create_struct(2, INTS(1, 3), AINTS(0, 8), (MPI_Datatype[]){MPI_INT, MPI_INT}, &type);
    expect_contents(&type, MPI_COMBINER_STRUCT, "2 1 3; 0 8;");
    MPI_Type_create_resized(MPI_INT, -4, 12, &type);
    expect_contents(&type, MPI_COMBINER_RESIZED, "; -4 12;");
}

static void contents_of_the_large_forms(void)
{
    MPI_Datatype type, ints[] = {MPI_INT, MPI_INT};

    MPI_Type_contiguous_c(5000000000, MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_CONTIGUOUS, ";; 5000000000");
    MPI_Type_vector_c(3, 2, -5, MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_VECTOR, ";; 3 2 -5");
    MPI_Type_create_hvector_c(3, 2, 40, MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_HVECTOR, ";; 3 2 40");
    MPI_Type_indexed_c(2, COUNTS(1, 0), COUNTS(7, 4), MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_INDEXED, ";; 2 1 0 7 4");
    MPI_Type_create_hindexed_c(2, COUNTS(1, 3), COUNTS(0, 8), MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_HINDEXED, ";; 2 1 3 0 8");
    MPI_Type_create_indexed_block_c(2, 3, COUNTS(7, 4), MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_INDEXED_BLOCK, ";; 2 3 7 4");
    MPI_Type_create_hindexed_block_c(2, 3, COUNTS(0, 16), MPI_INT, &type);
    expect_contents(&type, MPI_COMBINER_HINDEXED_BLOCK, ";; 2 3 0 16");
    MPI_Type_create_struct_c(2, COUNTS(1, 3), COUNTS(0, 8), ints, &type);
    expect_contents(&type, MPI_COMBINER_STRUCT, ";; 2 1 3 0 8");
    MPI_Type_create_resized_c(MPI_INT, -4, 12, &type);
    expect_contents(&type, MPI_COMBINER_RESIZED, ";; -4 12");
}

static void contents_of_arrays(void)
{
    const int cyclic = MPI_DISTRIBUTE_CYCLIC, order = MPI_ORDER_C;
    MPI_Datatype type;
    char text[64];

    MPI_Type_create_subarray(2, INTS(8, 9), INTS(3, 4), INTS(1, 2), order, MPI_INT, &type);
    sprintf(text, "2 8 9 3 4 1 2 %d;;", order);
    expect_contents(&type, MPI_COMBINER_SUBARRAY, text);
    MPI_Type_create_subarray_c(2, COUNTS(8, 9), COUNTS(3, 4), COUNTS(1, 2), order, MPI_INT, &type);
    sprintf(text, "2 %d;; 8 9 3 4 1 2", order);
    expect_contents(&type, MPI_COMBINER_SUBARRAY, text);
    MPI_Type_create_darray(4, 3, 1, INTS(50), &cyclic, INTS(2), INTS(4), order, MPI_INT, &type);
    sprintf(text, "4 3 1 50 %d 2 4 %d;;", cyclic, order);
    expect_contents(&type, MPI_COMBINER_DARRAY, text);
    MPI_Type_create_darray_c(4, 3, 1, COUNTS(50), &cyclic, INTS(2), INTS(4), order, MPI_INT, &type);
    sprintf(text, "4 3 1 %d 2 4 %d;; 50", cyclic, order);
    expect_contents(&type, MPI_COMBINER_DARRAY, text);
}

static void contents_bring_a_freed_type_back(void)
{
    MPI_Datatype inner, outer;
    int count;

    MPI_Type_vector(2, 1, 3, MPI_INT, &inner);
    MPI_Type_contiguous(5, inner, &outer);
    MPI_Type_free(&inner);
    MPI_Type_get_contents(outer, 1, 0, 1, &count, NULL, &inner);
    MPI_Type_free(&outer);
    expect_contents(&inner, MPI_COMBINER_VECTOR, "2 1 3;;");
}

static void a_type_may_be_freed_while_in_use(void)
{
    enum { COUNT = 50000 };
    int *sent = scratch(sizeof(int[2 * COUNT])), *received = scratch(sizeof(int[2 * COUNT]));
    MPI_Request requests[2];
    MPI_Datatype type;

    sent[2 * COUNT - 2] = sent[1] = 7;
    MPI_Type_vector(COUNT, 1, 2, MPI_INT, &type);
    MPI_Isend(sent, 1, committed(type), 0, 0, MPI_COMM_SELF, &requests[0]);
    MPI_Recv_init(received, 1, type, 0, 0, MPI_COMM_SELF, &requests[1]);
    MPI_Type_free(&type);
    MPI_Start(&requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Request_free(&requests[1]);
    EXPECT(received[2 * COUNT - 2] == 7 && received[1] == 0);
}

static void names(void)
{
    char long_name[2 * MPI_MAX_OBJECT_NAME] = "";
    MPI_Datatype type;

    MPI_Type_dup(MPI_INT, &type);
    EXPECT(is_named(type, ""));
    MPI_Type_set_name(type, " a column  ");
    EXPECT(is_named(type, " a column"));
    memset(long_name, 'x', sizeof long_name - 1);
    MPI_Type_set_name(type, long_name);
    EXPECT(is_named(type, long_name + MPI_MAX_OBJECT_NAME));
    EXPECT(MPI_Type_fromint(MPI_Type_toint(type)) == type);
    MPI_Type_free(&type);
}

static void types_by_size(void)
{
    MPI_Datatype type;

    MPI_Type_match_size(MPI_TYPECLASS_INTEGER, 2, &type);
    EXPECT(type == MPI_INTEGER2);
    MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &type);
    EXPECT(type == MPI_REAL8);
    MPI_Type_match_size(MPI_TYPECLASS_COMPLEX, 8, &type);
    EXPECT(type == MPI_COMPLEX8);
    let_errors_return();
    EXPECT_ERROR(MPI_Type_match_size(MPI_TYPECLASS_REAL, 3, &type), MPI_ERR_ARG, "3 bytes");
}

static void elements_of_a_status(void)
{
    MPI_Status status = {0};
    MPI_Count large;
    int count;

    MPI_Status_set_elements_c(&status, MPI_DOUBLE_INT, 5);
    MPI_Get_elements_c(&status, MPI_BYTE, &large);
    EXPECT_EQUAL(large, 3 * sizeof(double) + 2 * sizeof(int));
    MPI_Status_set_elements(&status, MPI_CHAR, 6);
    MPI_Get_elements(&status, MPI_INT, &count);
    EXPECT_EQUAL(count, MPI_UNDEFINED);
    MPI_Status_set_elements_x(&status, MPI_INT, 5000000000);
    MPI_Get_elements_x(&status, MPI_SHORT, &large);
    EXPECT_EQUAL(large, 10000000000);
    MPI_Get_elements(&status, MPI_INT, &count);
    EXPECT_EQUAL(count, MPI_UNDEFINED);
}

static void bad_arguments_to_constructors(void)
{
    const int block = MPI_DISTRIBUTE_BLOCK, order = MPI_ORDER_C;
    MPI_Datatype type;

    let_errors_return();
    EXPECT_ERROR(MPI_Type_contiguous(-1, MPI_INT, &type), MPI_ERR_COUNT, "count is -1");
    EXPECT_ERROR(MPI_Type_contiguous(1, MPI_DATATYPE_NULL, &type), MPI_ERR_TYPE, "oldtype");
    EXPECT_ERROR(MPI_Type_dup(MPI_INT, NULL), MPI_ERR_ARG, "newtype");
    EXPECT_ERROR(MPI_Type_vector(1, -2, 1, MPI_INT, &type), MPI_ERR_ARG, "length is -2");
    EXPECT_ERROR(MPI_Type_indexed(1, INTS(1), NULL, MPI_INT, &type), MPI_ERR_ARG, "displacements");
    EXPECT_ERROR(MPI_Type_create_struct(1, INTS(1), AINTS(0), (MPI_Datatype[]){0}, &type),
                 MPI_ERR_TYPE, "array_of_types");
    EXPECT_ERROR(MPI_Type_create_subarray(1, INTS(8), INTS(5), INTS(4), order, MPI_INT, &type),
                 MPI_ERR_ARG, "array_of_starts[0] is 4, but must be from 0 to 3");
    EXPECT_ERROR(MPI_Type_create_subarray(1, INTS(8), INTS(5), INTS(0), -1, MPI_INT, &type),
                 MPI_ERR_ARG, "order is -1");
    EXPECT_ERROR(
        MPI_Type_create_darray(2, 0, 1, INTS(9), &block, INTS(4), INTS(2), order, MPI_INT, &type),
        MPI_ERR_ARG, "array_of_dargs[0] is 4");
    EXPECT_ERROR(
        MPI_Type_create_darray(4, 0, 1, INTS(9), &block, INTS(5), INTS(2), order, MPI_INT, &type),
        MPI_ERR_ARG, "product of array_of_psizes");
}

static void bad_uses_of_a_type(void)
{
    MPI_Datatype type = MPI_INT, freed;
    int numbers[4];

    let_errors_return();
    EXPECT_ERROR(MPI_Type_free(&type), MPI_ERR_TYPE, "MPI_INT is predefined");
    EXPECT_ERROR(MPI_Type_get_contents(type, 0, 0, 0, NULL, NULL, NULL), MPI_ERR_TYPE,
                 "predefined");
    MPI_Type_contiguous_c(2, MPI_INT, &type);
    EXPECT_ERROR(MPI_Send(numbers, 1, type, MPI_PROC_NULL, 0, MPI_COMM_SELF), MPI_ERR_TYPE,
                 "commit");
    EXPECT_ERROR(MPI_Type_get_envelope(type, numbers, numbers, numbers, numbers), MPI_ERR_TYPE,
                 "MPI_Type_get_envelope_c");
    EXPECT_ERROR(MPI_Type_get_contents_c(type, 0, 0, 0, 1, NULL, NULL, NULL, &freed), MPI_ERR_ARG,
                 "max_large_counts is 0");
    freed = type;
    MPI_Type_free(&type);
    EXPECT_ERROR(MPI_Type_size(freed, numbers), MPI_ERR_TYPE, "freed");
}

const struct test tests[] = {
    TEST(predefined_types_are_those_of_c),
    TEST(a_struct_is_padded_as_in_c),
    TEST(every_form_of_an_inquiry_agrees),
    TEST(contents_are_the_arguments),
    TEST(contents_of_the_large_forms),
    TEST(contents_of_arrays),
    TEST(contents_bring_a_freed_type_back),
    TEST(a_type_may_be_freed_while_in_use),
    TEST(names),
    TEST(types_by_size),
    TEST(elements_of_a_status),
    TEST(bad_arguments_to_constructors),
    TEST(bad_uses_of_a_type),
    {0},
};
