#include "trial.h"

#include <stdio.h>
#include <string.h>

enum { SHAPES = 5, MARGIN = 8 };

static struct shape shapes[SHAPES] = {
    {.first = 0, .second = 1, .extent = 2, .per_element = 2},
    {.first = 0, .second = 1, .extent = 2, .per_element = 1},
    {.first = 3, .second = 4, .extent = 2, .per_element = 1},
    {.first = -1, .second = -4, .extent = 5, .per_element = 1},
    {.first = 1, .second = 2, .extent = -3, .per_element = 1},
};

static const struct trial *current;

static void create_types(void)
{
    shapes[0].type = MPI_UNSIGNED;
    for (struct shape *shape = shapes + 1; shape < shapes + SHAPES; shape++) {
        MPI_Datatype pair;

        MPI_Type_create_indexed_block(2, 1, (int[]){shape->first, shape->second}, MPI_UNSIGNED,
                                      &pair);
        MPI_Type_create_resized(pair, 0, shape->extent * (MPI_Aint)sizeof(unsigned), &shape->type);
        MPI_Type_commit(&shape->type);
        MPI_Type_free(&pair);
    }
}

const struct shape *shape_number(unsigned number)
{
    return &shapes[number % SHAPES];
}

const struct shape *shape_with(MPI_Datatype type)
{
    const struct shape *shape = shapes;

    while (shape->type != type)
        EXPECT(++shape < shapes + SHAPES);
    return shape;
}

unsigned mix(const struct trial *trial, unsigned a, unsigned b)
{
    uint64_t bits = (((uint64_t)a << 32 | b) + trial->salt) * 0x9e3779b97f4a7c15;

    return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9 >> 32;
}

struct element element_of(const struct trial *trial, int owner, int index)
{
    unsigned bits = mix(trial, owner, index);

    return (struct element){bits | 1, bits >> 7};
}

struct array array_create(const struct shape *shape, int count)
{
    int words = count * abs(shape->extent) + 2 * MARGIN;
    unsigned *memory = malloc(2 * sizeof *memory * words);

    EXPECT(memory != NULL);
    memset(memory, 0xa5, 2 * sizeof *memory * words);
    unsigned *base = memory + (shape->extent > 0 ? MARGIN : words - MARGIN);
    return (struct array){shape, base, base + words, memory, words};
}

static void store(unsigned *base, const struct shape *shape, int index, struct element element)
{
    base[index * shape->extent + shape->first] = element.scale;
    base[index * shape->extent + shape->second] = element.shift;
}

void array_put(struct array *array, int index, struct element element)
{
    store(array->base, array->shape, index, element);
    array_expect(array, index, element);
}

void array_expect(struct array *array, int index, struct element element)
{
    store(array->expected, array->shape, index, element);
}

void array_check_and_free(struct array *array)
{
    bool as_expected =
        !memcmp(array->memory, array->memory + array->words, array->words * sizeof(unsigned));

    if (!as_expected)
        fprintf(stderr,
                "rank %d of %d, %d peers, root %d, count %d, form %d, in place %d, shape %td\n",
                current->rank, current->size, current->peers, current->root, current->count,
                current->form, current->in_place, array->shape - shapes);
    EXPECT(as_expected);
    free(array->memory);
}

void number_set(struct numbers *numbers, int index, int64_t value)
{
    numbers->narrow[index] = numbers->wide[index] = value;
}

const void *numbers_for(const struct trial *trial, const struct numbers *numbers)
{
    return trial->wide ? (const void *)numbers->wide : numbers->narrow;
}

void finish(const struct trial *trial, MPI_Request *request)
{
    if (trial->form == PERSISTENT)
        MPI_Start(request);
    MPI_Wait(request, MPI_STATUS_IGNORE);
    if (trial->form == PERSISTENT)
        MPI_Request_free(request);
}

/* Every rank of the job draws, taking part or not, so that all stay in step. Most trials are small;
 * some are empty, and some are past the eager limit and a pipeline's segment. */
static void run_trial(struct trial trial, bool between_groups, void (*check)(const struct trial *))
{
    static const unsigned limits[] = {1, 3, 3, 8, 8, 40, 40, 40, 200, 200, 3000, 30000};

    trial.count = draw(limits[draw(sizeof limits / sizeof *limits)]);
    trial.in_place = draw(3) == 0 && !between_groups;
    trial.wide = draw(2);
    trial.form = draw(3);
    trial.salt = draw(1U << 30);
    if (trial.comm == MPI_COMM_NULL)
        return;
    MPI_Comm_rank(trial.comm, &trial.rank);
    MPI_Comm_size(trial.comm, &trial.size);
    current = &trial;
    check(&trial);
    current = NULL;
}

/* The ranks are shuffled, so that those of one host are not consecutive. */
static void within_group(int members, void (*check)(const struct trial *))
{
    struct trial trial = {.peers = members, .is_member = true};
    int turn = draw(size), place = (rank + turn) % size;
    int key = turn % 2 ? place % 3 : 0; /* the hosts' ranks are shuffled together, or in order */

    MPI_Comm_split(MPI_COMM_WORLD, place < members ? 0 : MPI_UNDEFINED, key, &trial.comm);
    if (trial.comm != MPI_COMM_NULL)
        MPI_Comm_rank(trial.comm, &trial.me);
    for (trial.root = 0; trial.root < members; trial.root++) {
        trial.is_root = trial.me == trial.root;
        run_trial(trial, false, check);
    }
    if (trial.comm != MPI_COMM_NULL)
        MPI_Comm_free(&trial.comm);
}

static void between_groups(int cut, void (*check)(const struct trial *))
{
    bool low = rank < cut;
    struct trial trial = {.me = rank, .peers = low ? size - cut : cut, .first_peer = low ? cut : 0};
    MPI_Comm group;

    MPI_Comm_split(MPI_COMM_WORLD, low, 0, &group);
    MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, trial.first_peer, 0, &trial.comm);
    for (int root = 0; root < size; root++) {
        trial.is_root = root == rank;
        trial.is_member = (root < cut) != low;
        trial.root = trial.is_member ? root - trial.first_peer
                     : trial.is_root ? MPI_ROOT
                                     : MPI_PROC_NULL;
        run_trial(trial, true, check);
    }
    MPI_Comm_free(&trial.comm);
    MPI_Comm_free(&group);
}

void for_each_trial(void (*check)(const struct trial *), bool between_groups_too)
{
    create_types();
    for (int members = 1; members <= size; members++)
        within_group(members, check);
    if (between_groups_too && size > 1)
        between_groups(1 + draw(size - 1), check);
    for (int i = 1; i < SHAPES; i++)
        MPI_Type_free(&shapes[i].type);
}
