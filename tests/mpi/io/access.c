/* Every call that reads or writes, with int counts and with large ones. */
#include "files.h"

#include <string.h>

enum { COUNT = 300 };

enum way {
    OFFSET,
    OFFSET_IMMEDIATE,
    OFFSET_ALL,
    OFFSET_ALL_IMMEDIATE,
    OFFSET_ALL_SPLIT,
    POINTER,
    POINTER_IMMEDIATE,
    POINTER_ALL,
    POINTER_ALL_IMMEDIATE,
    POINTER_ALL_SPLIT,
    ORDERED,
    ORDERED_SPLIT,
    SHARED,
    SHARED_IMMEDIATE,
};

static bool large;

#define CALL(function, ...) (large ? function##_c(__VA_ARGS__) : function(__VA_ARGS__))

static int write_by(enum way way, MPI_File file, MPI_Offset at, const int *data, MPI_Status *status,
                    MPI_Request *request)
{
    switch (way) {
    case OFFSET:
        return CALL(MPI_File_write_at, file, at, data, COUNT, MPI_INT, status);
    case OFFSET_IMMEDIATE:
        return CALL(MPI_File_iwrite_at, file, at, data, COUNT, MPI_INT, request);
    case OFFSET_ALL:
        return CALL(MPI_File_write_at_all, file, at, data, COUNT, MPI_INT, status);
    case OFFSET_ALL_IMMEDIATE:
        return CALL(MPI_File_iwrite_at_all, file, at, data, COUNT, MPI_INT, request);
    case OFFSET_ALL_SPLIT:
        CALL(MPI_File_write_at_all_begin, file, at, data, COUNT, MPI_INT);
        return MPI_File_write_at_all_end(file, data, status);
    case POINTER:
        return CALL(MPI_File_write, file, data, COUNT, MPI_INT, status);
    case POINTER_IMMEDIATE:
        return CALL(MPI_File_iwrite, file, data, COUNT, MPI_INT, request);
    case POINTER_ALL:
        return CALL(MPI_File_write_all, file, data, COUNT, MPI_INT, status);
    case POINTER_ALL_IMMEDIATE:
        return CALL(MPI_File_iwrite_all, file, data, COUNT, MPI_INT, request);
    case POINTER_ALL_SPLIT:
        CALL(MPI_File_write_all_begin, file, data, COUNT, MPI_INT);
        return MPI_File_write_all_end(file, data, status);
    case ORDERED:
        return CALL(MPI_File_write_ordered, file, data, COUNT, MPI_INT, status);
    case ORDERED_SPLIT:
        CALL(MPI_File_write_ordered_begin, file, data, COUNT, MPI_INT);
        return MPI_File_write_ordered_end(file, data, status);
    case SHARED:
        return CALL(MPI_File_write_shared, file, data, COUNT, MPI_INT, status);
    default:
        return CALL(MPI_File_iwrite_shared, file, data, COUNT, MPI_INT, request);
    }
}

static int read_by(enum way way, MPI_File file, MPI_Offset at, int *data, MPI_Status *status,
                   MPI_Request *request)
{
    switch (way) {
    case OFFSET:
        return CALL(MPI_File_read_at, file, at, data, COUNT, MPI_INT, status);
    case OFFSET_IMMEDIATE:
        return CALL(MPI_File_iread_at, file, at, data, COUNT, MPI_INT, request);
    case OFFSET_ALL:
        return CALL(MPI_File_read_at_all, file, at, data, COUNT, MPI_INT, status);
    case OFFSET_ALL_IMMEDIATE:
        return CALL(MPI_File_iread_at_all, file, at, data, COUNT, MPI_INT, request);
    case OFFSET_ALL_SPLIT:
        CALL(MPI_File_read_at_all_begin, file, at, data, COUNT, MPI_INT);
        return MPI_File_read_at_all_end(file, data, status);
    case POINTER:
        return CALL(MPI_File_read, file, data, COUNT, MPI_INT, status);
    case POINTER_IMMEDIATE:
        return CALL(MPI_File_iread, file, data, COUNT, MPI_INT, request);
    case POINTER_ALL:
        return CALL(MPI_File_read_all, file, data, COUNT, MPI_INT, status);
    case POINTER_ALL_IMMEDIATE:
        return CALL(MPI_File_iread_all, file, data, COUNT, MPI_INT, request);
    case POINTER_ALL_SPLIT:
        CALL(MPI_File_read_all_begin, file, data, COUNT, MPI_INT);
        return MPI_File_read_all_end(file, data, status);
    case ORDERED:
        return CALL(MPI_File_read_ordered, file, data, COUNT, MPI_INT, status);
    case ORDERED_SPLIT:
        CALL(MPI_File_read_ordered_begin, file, data, COUNT, MPI_INT);
        return MPI_File_read_ordered_end(file, data, status);
    case SHARED:
        return CALL(MPI_File_read_shared, file, data, COUNT, MPI_INT, status);
    default:
        return CALL(MPI_File_iread_shared, file, data, COUNT, MPI_INT, request);
    }
}

static void move(bool writing, enum way way, MPI_File file, MPI_Offset at, int *data)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status = {0};

    EXPECT_SUCCESS(writing ? write_by(way, file, at, data, &status, &request)
                           : read_by(way, file, at, data, &status, &request));
    if (request != MPI_REQUEST_NULL)
        MPI_Wait(&request, &status);
    EXPECT_EQUAL(count_of(&status, MPI_INT), COUNT);
}

static void expect_pointers(MPI_File file, MPI_Offset own, MPI_Offset shared)
{
    MPI_Offset position;

    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_get_position(file, &position);
    EXPECT_EQUAL(position, own);
    MPI_File_get_position_shared(file, &position);
    EXPECT_EQUAL(position, shared);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void expect_counting(const int *numbers, int count, int first, int step)
{
    for (int i = 0; i < count; i++)
        EXPECT_EQUAL(numbers[i], first + i * step);
}

static int *counting(int count, int first, int step)
{
    int *numbers = scratch(count * sizeof *numbers);

    for (int i = 0; i < count; i++)
        numbers[i] = first + i * step;
    return numbers;
}

/* The second half goes first where there is an offset, and last where there is a pointer. */
static void interleaved_by(enum way way)
{
    MPI_File file = open_new(MPI_MODE_RDWR);
    int *data = counting(2 * COUNT, rank, size), *back = scratch(sizeof(int[2 * COUNT]));
    int first = way < POINTER ? COUNT : 0, second = COUNT - first;

    interleave(file);
    move(true, way, file, first, data + first);
    move(true, way, file, second, data + second);
    expect_pointers(file, way < POINTER ? 0 : 2 * COUNT, 0);
    expect_counting(contents(size * sizeof(int[2 * COUNT])), size * 2 * COUNT, 0, 1);
    MPI_File_seek(file, 0, MPI_SEEK_SET);
    move(false, way, file, first, back + first);
    move(false, way, file, second, back + second);
    expect_counting(back, 2 * COUNT, rank, size);
    MPI_File_close(&file);
}

static void offsets_and_own_pointers(void)
{
    for (int way = OFFSET; way < 2 * ORDERED; way++) {
        large = way >= ORDERED;
        interleaved_by(way % ORDERED);
    }
}

/* Each rank's block appears whole and once; in rank order, if the way is ordered. */
static void expect_blocks(enum way way, const int *blocks)
{
    bool *seen = scratch(size);

    for (int place = 0; place < size; place++, blocks += COUNT) {
        int writer = way < SHARED ? place : blocks[0] / COUNT;

        expect_counting(blocks, COUNT, writer * COUNT, 1);
        EXPECT(writer >= 0 && writer < size && !seen[writer]);
        seen[writer] = true;
    }
}

static void shared_by(enum way way)
{
    MPI_File file = open_new(MPI_MODE_RDWR);
    int back[COUNT] = {0}, *all = scratch(size * sizeof back);

    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    move(true, way, file, 0, counting(COUNT, rank * COUNT, 1));
    expect_pointers(file, 0, (MPI_Offset)size * COUNT);
    expect_blocks(way, contents(size * sizeof back));
    MPI_File_seek_shared(file, 0, MPI_SEEK_SET);
    move(false, way, file, 0, back);
    MPI_Allgather(back, COUNT, MPI_INT, all, COUNT, MPI_INT, MPI_COMM_WORLD);
    expect_blocks(way, all);
    MPI_File_close(&file);
}

static void shared_pointer(void)
{
    for (int way = ORDERED; way <= SHARED_IMMEDIATE; way++) {
        large = false;
        shared_by(way);
        large = true;
        shared_by(way);
    }
}

/* The ranks may take their turns in any order, but each rank's own come as it began them. */
static void shared_accesses_keep_their_order(void)
{
    enum { TURNS = 20 };
    MPI_File file = open_new(MPI_MODE_RDWR);
    MPI_Request requests[TURNS];
    int *data = counting(TURNS, rank * TURNS, 1), *next = counting(size, 0, TURNS);

    for (int i = 0; i < TURNS; i++)
        MPI_File_iwrite_shared(file, data + i, 1, MPI_INT, &requests[i]);
    MPI_Waitall(TURNS, requests, MPI_STATUSES_IGNORE);

    int *written = contents(size * sizeof(int[TURNS]));

    for (int i = 0; i < size * TURNS; i++)
        EXPECT_EQUAL(written[i], next[written[i] / TURNS]++);
    MPI_File_close(&file);
}

static void collectives_in_flight_on_two_files(void)
{
    enum { PIECES = 6 };
    MPI_File other = open_new(MPI_MODE_RDWR), file = open_new(MPI_MODE_RDWR);
    MPI_Request requests[2 * PIECES];
    int *data = counting(PIECES * COUNT, rank, size);

    interleave(file);
    interleave(other);
    for (int i = 0; i < 2 * PIECES; i++)
        MPI_File_iwrite_all(i % 2 == rank % 2 ? file : other, data + i / 2 * COUNT, COUNT, MPI_INT,
                            &requests[i]);
    for (int i = 2 * PIECES - 1; i >= 0; i--)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    expect_counting(contents(size * sizeof(int[PIECES * COUNT])), size * PIECES * COUNT, 0, 1);
    memset(data, 0, sizeof(int[PIECES * COUNT]));
    MPI_File_read_at_all(other, 0, data, PIECES * COUNT, MPI_INT, MPI_STATUS_IGNORE);
    expect_counting(data, PIECES * COUNT, rank, size);
    MPI_File_close(&file);
    MPI_File_close(&other);
}

static void reading_stops_at_the_end(void)
{
    MPI_File file = open_new(MPI_MODE_RDONLY);
    int in_file = 10 * size + 1, mine = rank == 0 ? 11 : 10;
    MPI_Status status;

    fill(counting(in_file, 0, 1), in_file * sizeof(int));
    interleave(file);
    for (int together = 0; together < 2; together++) {
        int *back = counting(COUNT, -1, 0);

        (together ? MPI_File_read_at_all : MPI_File_read_at)(file, 0, back, COUNT, MPI_INT,
                                                             &status);
        EXPECT_EQUAL(count_of(&status, MPI_INT), mine);
        expect_counting(back, mine, rank, size);
        expect_counting(back + mine, COUNT - mine, -1, 0);
        MPI_File_read_at_all(file, COUNT, back, COUNT, MPI_INT, &status);
        EXPECT_EQUAL(count_of(&status, MPI_INT), 0);
    }
    MPI_File_close(&file);
}

static void an_access_keeps_the_view_that_it_began_with(void)
{
    MPI_File file = open_new(MPI_MODE_RDWR);
    MPI_Request request;

    interleave(file);
    MPI_File_iwrite_all(file, counting(COUNT, rank, size), COUNT, MPI_INT, &request);
    MPI_File_set_view(file, 1000, MPI_BYTE, MPI_BYTE, "external32", MPI_INFO_NULL);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect_counting(contents(size * sizeof(int[COUNT])), size * COUNT, 0, 1);
    MPI_File_close(&file);
}

/* Every rank writes its number over the same scattered ints, so a mixture shows a torn access. */
static void atomic_accesses_are_never_torn(void)
{
    MPI_File file = open_new(MPI_MODE_RDWR);
    MPI_Datatype scattered;
    int *data = counting(COUNT, rank, 0), back[COUNT], atomic;

    MPI_Type_vector(COUNT, 1, 3, MPI_INT, &scattered);
    MPI_Type_commit(&scattered);
    MPI_File_set_view(file, 0, MPI_INT, scattered, "native", MPI_INFO_NULL);
    MPI_File_get_atomicity(file, &atomic);
    EXPECT(!atomic);
    MPI_File_set_atomicity(file, true);
    MPI_File_get_atomicity(file, &atomic);
    EXPECT(atomic);
    for (int turn = 0; turn < 10; turn++) {
        move(true, turn % 2 ? OFFSET : OFFSET_ALL, file, 0, data);
        move(false, OFFSET, file, 0, back);
        expect_counting(back, COUNT, back[0], 0);
    }
    MPI_Type_free(&scattered);
    MPI_File_close(&file);
}

const struct test tests[] = {
    TEST(offsets_and_own_pointers),         TEST(shared_pointer),
    TEST(shared_accesses_keep_their_order), TEST(collectives_in_flight_on_two_files),
    TEST(reading_stops_at_the_end),         TEST(an_access_keeps_the_view_that_it_began_with),
    TEST(atomic_accesses_are_never_torn),   {0},
};
