/* Group operations, held against plain lists of world ranks. */
#include "checks.h"

enum { MOST = 64 };

struct list {
    int count, ranks[MOST];
};

static MPI_Group world(void)
{
    MPI_Group group;

    MPI_Comm_group(MPI_COMM_WORLD, &group);
    return group;
}

static int position(struct list list, int member)
{
    for (int i = 0; i < list.count; i++)
        if (list.ranks[i] == member)
            return i;
    return MPI_UNDEFINED;
}

static struct list random_list(void)
{
    struct list list = {0};

    for (int tries = draw(2 * size); tries > 0; tries--) {
        int member = draw(size);
        if (position(list, member) == MPI_UNDEFINED)
            list.ranks[list.count++] = member;
    }
    return list;
}

/* `start`, and then those of `from` that are (or are not) in `other`. */
static struct list filter(struct list start, struct list from, struct list other, bool wanted)
{
    for (int i = 0; i < from.count; i++)
        if ((position(other, from.ranks[i]) != MPI_UNDEFINED) == wanted)
            start.ranks[start.count++] = from.ranks[i];
    return start;
}

static struct list stepping(int first, int end, int stride)
{
    struct list list = {0};

    for (int member = first; member != end && member >= 0 && member < size; member += stride)
        list.ranks[list.count++] = member;
    return list;
}

static void expect_and_free(MPI_Group group, struct list list)
{
    MPI_Group all = world();
    struct list everyone = stepping(0, size, 1), found;
    int own;

    MPI_Group_size(group, &found.count);
    EXPECT_EQUAL(found.count, list.count);
    EXPECT_EQUAL(group == MPI_GROUP_EMPTY, list.count == 0);
    MPI_Group_rank(group, &own);
    EXPECT_EQUAL(own, position(list, rank));
    MPI_Group_translate_ranks(all, size, everyone.ranks, group, found.ranks);
    for (int member = 0; member < size; member++)
        EXPECT_EQUAL(found.ranks[member], position(list, member));
    MPI_Group_free(&all);
    MPI_Group_free(&group);
    EXPECT(group == MPI_GROUP_NULL);
}

static int likeness(struct list a, struct list b)
{
    if (a.count != b.count || filter((struct list){0}, a, b, true).count != a.count)
        return MPI_UNEQUAL;
    return memcmp(a.ranks, b.ranks, a.count * sizeof(int)) == 0 ? MPI_IDENT : MPI_SIMILAR;
}

static void set_operations_match_the_model(void)
{
    MPI_Group all = world(), first, second, result;
    struct list none = {0};
    int compared;

    for (int round = 0; round < 500; round++) {
        struct list a = random_list(), b = random_list();
        MPI_Group_incl(all, a.count, a.ranks, &first);
        MPI_Group_incl(all, b.count, b.ranks, &second);
        MPI_Group_union(first, second, &result);
        expect_and_free(result, filter(a, b, a, false));
        MPI_Group_intersection(first, second, &result);
        expect_and_free(result, filter(none, a, b, true));
        MPI_Group_difference(first, second, &result);
        expect_and_free(result, filter(none, a, b, false));
        MPI_Group_excl(all, a.count, a.ranks, &result);
        expect_and_free(result, filter(none, stepping(0, size, 1), a, false));
        MPI_Group_compare(first, second, &compared);
        EXPECT_EQUAL(compared, likeness(a, b));
        expect_and_free(first, a);
        expect_and_free(second, b);
    }
    MPI_Group_free(&all);
}

static void ranges_go_up_and_down(void)
{
    MPI_Group all = world(), result;

    MPI_Group_range_incl(all, 1, (int[][3]){{size - 1, 0, -2}}, &result);
    expect_and_free(result, stepping(size - 1, -1, -2));
    MPI_Group_range_excl(all, 1, (int[][3]){{0, size - 1, 2}}, &result);
    expect_and_free(result, stepping(1, size, 2));
    MPI_Group_range_incl(all, 1, (int[][3]){{0, 0, INT32_MIN}}, &result);
    expect_and_free(result, stepping(0, 1, 1));
    MPI_Group_free(&all);
}

static void the_null_process_translates_to_itself(void)
{
    int translated;

    MPI_Group_translate_ranks(MPI_GROUP_EMPTY, 1, (int[]){MPI_PROC_NULL}, MPI_GROUP_EMPTY,
                              &translated);
    EXPECT_EQUAL(translated, MPI_PROC_NULL);
}

static void bad_selections_are_named(void)
{
    MPI_Group all = world(), result;
    int count;

    let_errors_return();
    EXPECT_ERROR(MPI_Group_incl(all, 1, (int[]){-7}, &result), MPI_ERR_RANK,
                 "ranks[0] names rank -7");
    EXPECT_ERROR(MPI_Group_range_incl(all, 2, (int[][3]){{0, 0, 1}, {0, 0, 1}}, &result),
                 MPI_ERR_RANK, "ranges[1] names rank 0 again");
    EXPECT_ERROR(MPI_Group_range_excl(all, 1, (int[][3]){{0, 0, 0}}, &result), MPI_ERR_ARG,
                 "stride 0");
    EXPECT_ERROR(MPI_Group_range_incl(all, 1, (int[][3]){{0, INT32_MAX, 1}}, &result), MPI_ERR_RANK,
                 "ranges[0]");
    EXPECT_ERROR(MPI_Group_size(MPI_GROUP_NULL, &count), MPI_ERR_GROUP, "MPI_GROUP_NULL");
    EXPECT_ERROR(MPI_Group_union(all, all, NULL), MPI_ERR_ARG, "newgroup is NULL");
    MPI_Group_free(&all);
}

const struct test tests[] = {
    TEST(set_operations_match_the_model),
    TEST(ranges_go_up_and_down),
    TEST(the_null_process_translates_to_itself),
    TEST(bad_selections_are_named),
    {0},
};
