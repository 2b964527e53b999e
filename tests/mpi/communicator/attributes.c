/* Attributes on communicators and datatypes, and their callbacks. */
#include "checks.h"

/* Values are letters of this string, and `deleted` spells the order in which they went. */
static char letters[] = "abcdef", deleted[16];
static int verdict; /* what the callbacks return */

static int note_deletion(const char *value)
{
    if (verdict == MPI_SUCCESS)
        strncat(deleted, value, 1);
    return verdict;
}

static int copy_next_letter(MPI_Comm comm, int key, void *state, void *value, void *copy, int *flag)
{
    void *current;

    EXPECT(state == letters);
    MPI_Comm_get_attr(comm, key, &current, flag); /* a callback may call MPI */
    EXPECT(*flag && current == value);
    *(char **)copy = (char *)value + 1;
    return verdict;
}

static int delete_from_comm(MPI_Comm comm, int key, void *value, void *state)
{
    (void)key, (void)state;
    EXPECT(size_of(comm) > 0);
    return note_deletion(value);
}

static int delete_from_type(MPI_Datatype type, int key, void *value, void *state)
{
    (void)type, (void)key, (void)state;
    return note_deletion(value);
}

static bool went(const char *expected)
{
    bool same = strcmp(deleted, expected) == 0;

    deleted[0] = '\0';
    return same;
}

static char *value_of(MPI_Comm comm, int key)
{
    char *value;
    int flag;

    MPI_Comm_get_attr(comm, key, &value, &flag);
    return flag ? value : NULL;
}

static void callbacks_run_in_order(void)
{
    MPI_Comm_copy_attr_function *copiers[] = {copy_next_letter, MPI_COMM_NULL_COPY_FN,
                                              MPI_COMM_DUP_FN};
    MPI_Comm comm, copy;
    int keys[3];

    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    for (int i = 0; i < 3; i++) {
        MPI_Comm_create_keyval(copiers[i], delete_from_comm, &keys[i], letters);
        MPI_Comm_set_attr(comm, keys[i], &letters[2 * i]);
    }
    MPI_Comm_dup(comm, &copy);
    EXPECT(value_of(copy, keys[0]) == &letters[1] && value_of(copy, keys[1]) == NULL);
    MPI_Comm_free(&copy);
    EXPECT(went("eb"));

    MPI_Comm_set_attr(comm, keys[0], &letters[5]);
    MPI_Comm_delete_attr(comm, keys[1]);
    EXPECT(went("ac"));
    for (int i = 0; i < 3; i++)
        MPI_Comm_free_keyval(&keys[i]);
    EXPECT_EQUAL(keys[0], MPI_KEYVAL_INVALID);
    MPI_Comm_free(&comm); /* freed keys still have their callbacks */
    EXPECT(went("fe"));
}

static void a_failing_callback_fails_the_call(void)
{
    MPI_Comm comm, copy;
    int key;

    let_errors_return();
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Keyval_create(copy_next_letter, delete_from_comm, &key, letters);
    MPI_Attr_put(comm, key, letters);
    verdict = MPI_ERR_QUOTA;
    EXPECT_ERROR(MPI_Comm_dup(comm, &copy), MPI_ERR_QUOTA, "copy callback");
    EXPECT(copy == MPI_COMM_NULL);
    verdict = -5;
    EXPECT_ERROR(MPI_Comm_free(&comm), MPI_ERR_OTHER, "returned -5");
    EXPECT(value_of(comm, key) == letters);
    verdict = MPI_SUCCESS;
    MPI_Attr_delete(comm, key);
    EXPECT(went("a"));
    MPI_Keyval_free(&key);
    MPI_Comm_free(&comm);
}

static void datatypes_have_them_too(void)
{
    MPI_Datatype copy;
    char *value;
    int key, flag;

    let_errors_return();
    MPI_Type_create_keyval(MPI_TYPE_DUP_FN, delete_from_type, &key, NULL);
    MPI_Type_set_attr(MPI_INT, key, letters);
    MPI_Type_dup(MPI_INT, &copy);
    MPI_Type_get_attr(copy, key, &value, &flag);
    EXPECT(flag && value == letters);
    MPI_Type_free(&copy);
    MPI_Type_delete_attr(MPI_INT, key);
    EXPECT(went("aa"));
    EXPECT_ERROR(MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL), MPI_ERR_KEYVAL, "another kind");

    int stale = key;
    MPI_Type_free_keyval(&key);
    EXPECT_ERROR(MPI_Type_set_attr(MPI_INT, stale, NULL), MPI_ERR_KEYVAL, "freed");
}

static int predefined(int key)
{
    int *value, flag;

    MPI_Attr_get(MPI_COMM_WORLD, key, &value, &flag);
    EXPECT(flag);
    return *value;
}

static void the_predefined_are_read_only(void)
{
    EXPECT_EQUAL(predefined(MPI_TAG_UB), INT32_MAX);
    EXPECT_EQUAL(predefined(MPI_HOST), MPI_PROC_NULL);
    EXPECT_EQUAL(predefined(MPI_IO), MPI_ANY_SOURCE);
    EXPECT_EQUAL(predefined(MPI_WTIME_IS_GLOBAL), true);
    EXPECT_EQUAL(predefined(MPI_APPNUM), 0);
    EXPECT_EQUAL(predefined(MPI_UNIVERSE_SIZE), size);
    EXPECT_EQUAL(predefined(MPI_LASTUSEDCODE), MPI_ERR_LASTCODE);
    let_errors_return();
    EXPECT_ERROR(MPI_Comm_set_attr(MPI_COMM_WORLD, MPI_TAG_UB, NULL), MPI_ERR_KEYVAL, "predefined");
}

static int communicate_once_more(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    EXPECT_EQUAL(sum_over(MPI_COMM_WORLD, 1), size);
    return note_deletion("z");
}

static void expect_finalize_deleted_it(void)
{
    if (!went("z"))
        _Exit(EXIT_FAILURE);
}

static void finalize_deletes_those_of_comm_self(void)
{
    int key;

    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, communicate_once_more, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
    atexit(expect_finalize_deleted_it);
}

const struct test tests[] = {
    TEST(callbacks_run_in_order),
    TEST(a_failing_callback_fails_the_call),
    TEST(datatypes_have_them_too),
    TEST(the_predefined_are_read_only),
    TEST(finalize_deletes_those_of_comm_self),
    {0},
};
