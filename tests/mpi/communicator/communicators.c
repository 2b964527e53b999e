/* Every way to make a communicator, and the questions that can be put to one. */
#include "checks.h"

#include <string.h>

static int compare(MPI_Comm a, MPI_Comm b)
{
    int result;

    MPI_Comm_compare(a, b, &result);
    return result;
}

static int remote_size_of(MPI_Comm comm)
{
    int result;

    MPI_Comm_remote_size(comm, &result);
    return result;
}

/* How many of the world's ranks are even (0) or odd (1). */
static int count_of_parity(int parity)
{
    return (size + 1 - parity) / 2;
}

/* Two communicators of one group must not see each other's messages. */
static void expect_separate(MPI_Comm a, MPI_Comm b)
{
    int next = (rank_in(a) + 1) % size_of(a), got;
    MPI_Request requests[2];

    MPI_Isend(&(int){1}, 1, MPI_INT, next, 0, a, &requests[0]);
    MPI_Isend(&(int){2}, 1, MPI_INT, next, 0, b, &requests[1]);
    MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, b, MPI_STATUS_IGNORE);
    EXPECT_EQUAL(got, 2);
    MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, a, MPI_STATUS_IGNORE);
    EXPECT_EQUAL(got, 1);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void duplicates_keep_their_messages_apart(void)
{
    MPI_Comm copies[4];
    MPI_Request requests[2];

    MPI_Comm_idup(MPI_COMM_WORLD, &copies[0], &requests[0]);
    MPI_Comm_dup(MPI_COMM_WORLD, &copies[1]);
    MPI_Comm_idup_with_info(copies[1], MPI_INFO_ENV, &copies[2], &requests[1]);
    MPI_Comm_dup_with_info(copies[1], MPI_INFO_NULL, &copies[3]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 4; i++) {
        EXPECT_EQUAL(compare(copies[i], copies[i]), MPI_IDENT);
        EXPECT_EQUAL(compare(copies[i], MPI_COMM_WORLD), MPI_CONGRUENT);
        expect_separate(copies[i], MPI_COMM_WORLD);
        for (int j = i + 1; j < 4; j++)
            expect_separate(copies[i], copies[j]);
        MPI_Comm_free(&copies[i]);
        EXPECT(copies[i] == MPI_COMM_NULL);
    }
}

static void split_orders_by_key_and_then_by_rank(void)
{
    static const int keys[] = {INT32_MIN, 0, INT32_MAX};
    int *color = scratch(size * sizeof(int)), *key = scratch(size * sizeof(int));

    for (int round = 0; round < 20; round++) {
        MPI_Comm part;
        int before = 0, members = 0, sum = 0;
        for (int r = 0; r < size; r++) {
            color[r] = draw(4) == 0 ? MPI_UNDEFINED : (int)draw(2);
            key[r] = keys[draw(3)];
        }
        for (int r = 0; r < size; r++) {
            if (color[r] != color[rank])
                continue;
            members++;
            sum += r;
            before += key[r] < key[rank] || (key[r] == key[rank] && r < rank);
        }
        MPI_Comm_split(MPI_COMM_WORLD, color[rank], key[rank], &part);
        EXPECT_EQUAL(part == MPI_COMM_NULL, color[rank] == MPI_UNDEFINED);
        if (part == MPI_COMM_NULL)
            continue;
        EXPECT_EQUAL(rank_in(part), before);
        EXPECT_EQUAL(size_of(part), members);
        EXPECT_EQUAL(sum_over(part, rank), sum);
        MPI_Comm_free(&part);
    }
}

static int first_rank_with_our_processor_name(void)
{
    char ours[MPI_MAX_PROCESSOR_NAME] = "", names[size][MPI_MAX_PROCESSOR_NAME];
    int length, first = 0;

    MPI_Get_processor_name(ours, &length);
    MPI_Allgather(ours, sizeof ours, MPI_CHAR, names, sizeof ours, MPI_CHAR, MPI_COMM_WORLD);
    while (strcmp(names[first], ours) != 0)
        first++;
    return first;
}

static void split_type_finds_the_host(void)
{
    MPI_Comm host, same_name;

    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &host);
    MPI_Comm_split(MPI_COMM_WORLD, first_rank_with_our_processor_name(), -rank, &same_name);
    EXPECT_EQUAL(compare(host, same_name), MPI_CONGRUENT);
    MPI_Comm_disconnect(&host);
    EXPECT(host == MPI_COMM_NULL);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_HW_UNGUIDED, -rank, MPI_INFO_NULL, &host);
    if (size_of(same_name) == size) { /* it must give a strict subset */
        EXPECT(host == MPI_COMM_NULL);
    } else {
        EXPECT_EQUAL(compare(host, same_name), MPI_CONGRUENT);
        MPI_Comm_free(&host);
    }
    MPI_Comm_free(&same_name);
}

static void disjoint_groups_are_made_at_once(void)
{
    MPI_Group all, mine;
    MPI_Comm made, alone;
    int members = count_of_parity(rank % 2), last = rank % 2 + 2 * (members - 1);

    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_range_incl(all, 1, (int[][3]){{last, 0, -2}}, &mine);
    MPI_Comm_create(MPI_COMM_WORLD, mine, &made);
    MPI_Comm_create_group(MPI_COMM_WORLD, mine, 5, &alone);
    EXPECT_EQUAL(rank_in(made), (last - rank) / 2);
    EXPECT_EQUAL(compare(made, alone), MPI_CONGRUENT);
    EXPECT_EQUAL(sum_over(alone, 1), members);
    expect_separate(made, alone);
    MPI_Comm_free(&made);
    MPI_Comm_free(&alone);
    MPI_Comm_create(MPI_COMM_WORLD, MPI_GROUP_EMPTY, &made);
    MPI_Comm_create_group(MPI_COMM_WORLD, MPI_GROUP_EMPTY, 0, &alone);
    EXPECT(made == MPI_COMM_NULL && alone == MPI_COMM_NULL);
    MPI_Group_free(&mine);
    MPI_Group_free(&all);
}

/* The even ranks face the odd ones, and the last of each is the end of the bridge. */
static MPI_Comm even_against_odd(void)
{
    MPI_Comm half, inter;
    int other = 1 - rank % 2;

    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
    MPI_Intercomm_create(half, size_of(half) - 1, MPI_COMM_WORLD,
                         other + 2 * (count_of_parity(other) - 1), 9, &inter);
    MPI_Comm_free(&half);
    return inter;
}

static void intercommunicators_are_duplicated_and_merged(void)
{
    if (size < 2)
        return;
    MPI_Comm inter = even_against_odd(), copy, merged;
    MPI_Group remote;
    int flag, others = count_of_parity(1 - rank % 2);

    MPI_Comm_dup(inter, &copy);
    MPI_Comm_test_inter(copy, &flag);
    EXPECT(flag);
    EXPECT_EQUAL(compare(inter, copy), MPI_CONGRUENT);
    EXPECT_EQUAL(compare(inter, MPI_COMM_WORLD), MPI_UNEQUAL);
    EXPECT_EQUAL(remote_size_of(copy), others);
    EXPECT_EQUAL(sum_over(copy, 1), others);
    MPI_Comm_remote_group(copy, &remote);
    MPI_Group_rank(remote, &flag);
    EXPECT_EQUAL(flag, MPI_UNDEFINED);
    MPI_Group_free(&remote);

    MPI_Intercomm_merge(copy, rank % 2 == 0 ? 7 : 0, &merged);
    EXPECT_EQUAL(rank_in(merged), rank / 2 + (rank % 2 == 0 ? others : 0));
    MPI_Comm_free(&merged);
    MPI_Intercomm_merge(inter, rank % 2 + 1, &merged); /* both true, so either order will do */
    EXPECT_EQUAL(sum_over(merged, rank_in(merged)), size * (size - 1) / 2);
    MPI_Comm_free(&merged);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&inter);
}

static void intercommunicators_are_split(void)
{
    if (size < 2)
        return;
    MPI_Comm inter = even_against_odd(), pair;
    MPI_Group local, first;

    MPI_Comm_split(inter, rank / 2, 0, &pair);
    EXPECT_EQUAL(pair == MPI_COMM_NULL, (rank ^ 1) >= size);
    if (pair != MPI_COMM_NULL) {
        EXPECT_EQUAL(sum_over(pair, rank), rank ^ 1);
        MPI_Comm_free(&pair);
    }
    MPI_Comm_group(inter, &local);
    MPI_Group_incl(local, 1, (int[]){0}, &first);
    MPI_Comm_create(inter, first, &pair);
    EXPECT_EQUAL(pair == MPI_COMM_NULL, rank > 1);
    if (pair != MPI_COMM_NULL) {
        EXPECT_EQUAL(sum_over(pair, rank), rank ^ 1);
        MPI_Comm_free(&pair);
    }
    MPI_Group_free(&first);
    MPI_Group_free(&local);
    MPI_Comm_free(&inter);
}

static void a_freed_communicator_finishes_its_messages(void)
{
    MPI_Comm copy;
    MPI_Request requests[2];
    int got = -1;

    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Irecv(&got, 1, MPI_INT, (rank + 1) % size, 0, copy, &requests[0]);
    MPI_Issend(&rank, 1, MPI_INT, (rank + size - 1) % size, 0, copy, &requests[1]);
    MPI_Comm_free(&copy);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    EXPECT_EQUAL(got, (rank + 1) % size);
}

static void names_and_hints(void)
{
    char name[MPI_MAX_OBJECT_NAME], long_name[300] = "";
    MPI_Comm copy, parent;
    MPI_Info used;
    int length, flag;

    MPI_Comm_get_name(MPI_COMM_WORLD, name, &length);
    EXPECT(strcmp(name, "MPI_COMM_WORLD") == 0 && length == 14);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_get_name(copy, name, &length);
    EXPECT_EQUAL(length, 0);
    MPI_Comm_set_name(copy, " rows  ");
    MPI_Comm_get_name(copy, name, &length);
    EXPECT(strcmp(name, " rows") == 0);
    MPI_Comm_set_name(copy, memset(long_name, 'x', sizeof long_name - 1));
    MPI_Comm_get_name(copy, name, &length);
    EXPECT_EQUAL(length, MPI_MAX_OBJECT_NAME - 1);

    MPI_Comm_set_info(copy, MPI_INFO_ENV);
    MPI_Comm_get_info(copy, &used);
    MPI_Info_get_valuelen(used, "command", &length, &flag);
    EXPECT(!flag);
    MPI_Info_free(&used);
    MPI_Comm_free(&copy);
    MPI_Comm_get_parent(&parent);
    EXPECT(parent == MPI_COMM_NULL);
}

static void mistakes_are_named(void)
{
    MPI_Comm comm = MPI_COMM_WORLD, stale;
    MPI_Group all;
    int count;

    let_errors_return();
    EXPECT_ERROR(MPI_Comm_free(&comm), MPI_ERR_COMM, "MPI_COMM_WORLD, which is predefined");
    EXPECT_ERROR(MPI_Comm_remote_size(comm, &count), MPI_ERR_COMM, "needs an intercommunicator");
    EXPECT_ERROR(MPI_Comm_split(comm, -2, 0, &comm), MPI_ERR_ARG, "color is -2");
    EXPECT(comm == MPI_COMM_NULL);
    EXPECT_ERROR(MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, rank, 0, &comm),
                 MPI_ERR_RANK, "which is in local_comm");
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    stale = comm;
    MPI_Comm_free(&comm);
    EXPECT_ERROR(MPI_Comm_size(stale, &count), MPI_ERR_COMM, "freed");
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    if (size > 1)
        EXPECT_ERROR(MPI_Comm_create(MPI_COMM_SELF, all, &comm), MPI_ERR_GROUP, "are not in comm");
    MPI_Group_free(&all);
}

const struct test tests[] = {
    TEST(duplicates_keep_their_messages_apart),
    TEST(split_orders_by_key_and_then_by_rank),
    TEST(split_type_finds_the_host),
    TEST(disjoint_groups_are_made_at_once),
    TEST(intercommunicators_are_duplicated_and_merged),
    TEST(intercommunicators_are_split),
    TEST(a_freed_communicator_finishes_its_messages),
    TEST(names_and_hints),
    TEST(mistakes_are_named),
    {0},
};
