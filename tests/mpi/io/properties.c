/* Modes, sizes, hints and handles. */
#include "files.h"

#include <string.h>
#include <unistd.h>

static void creating_and_deleting(void)
{
    const char *name = new_file();
    int mode = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY | MPI_MODE_UNIQUE_OPEN, reported;
    MPI_File file;

    if (rank == 0)
        EXPECT_SUCCESS(MPI_File_delete(name, MPI_INFO_NULL));
    EXPECT_SUCCESS(MPI_File_open(MPI_COMM_WORLD, name, mode, MPI_INFO_NULL, &file));
    MPI_File_get_amode(file, &reported);
    EXPECT_EQUAL(reported, mode);
    EXPECT(MPI_File_fromint(MPI_File_toint(file)) == file);
    EXPECT_SUCCESS(MPI_File_close(&file));
    EXPECT(file == MPI_FILE_NULL && MPI_File_fromint(MPI_File_toint(file)) == file);

    mode = MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE;
    EXPECT_SUCCESS(MPI_File_open(MPI_COMM_WORLD, name, mode, MPI_INFO_NULL, &file));
    EXPECT_SUCCESS(MPI_File_close(&file));
    EXPECT(access(name, F_OK) != 0);
}

static void a_file_outlives_its_communicator(void)
{
    MPI_Comm reversed;
    MPI_Group group;
    MPI_File file;
    int place;

    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    MPI_File_open(reversed, new_file(), MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                  &file);
    MPI_Comm_free(&reversed);
    MPI_File_get_group(file, &group);
    MPI_Group_rank(group, &place);
    EXPECT_EQUAL(place, size - 1 - rank);
    MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    EXPECT_EQUAL(((int *)contents(size * sizeof(int)))[place], rank);
    MPI_Group_free(&group);
    MPI_File_close(&file);
}

static void appending_starts_both_pointers_at_the_end(void)
{
    const char *name = new_file();
    MPI_File file;
    MPI_Offset own, shared;

    fill("older", 5);
    MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_RDWR | MPI_MODE_APPEND | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_get_position(file, &own);
    MPI_File_get_position_shared(file, &shared);
    EXPECT(own == 5 && shared == 5);
    MPI_File_write_ordered(file, "+", rank == size - 1, MPI_CHAR, MPI_STATUS_IGNORE);
    EXPECT(strcmp(contents(6), "older+") == 0);
    MPI_File_close(&file);
}

static void a_sequential_file_changes_view_where_it_stands(void)
{
    MPI_File file = open_new(MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL);

    MPI_File_write_ordered(file, "head", 4, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    EXPECT_EQUAL(((int *)contents(8L * size))[size + rank], rank);
    MPI_File_close(&file);
}

static void sizes(void)
{
    MPI_File file = open_new(MPI_MODE_RDWR);
    MPI_Offset bytes;

    fill("abcdef", 6);
    MPI_File_preallocate(file, 2);
    EXPECT(strcmp(contents(6), "abcdef") == 0);
    MPI_File_set_size(file, 3);
    MPI_File_preallocate(file, 5);
    MPI_File_sync(file);
    EXPECT(memcmp(contents(5), "abc\0\0", 5) == 0);
    MPI_File_set_size(file, 1000);
    MPI_File_get_size(file, &bytes);
    EXPECT_EQUAL(bytes, 1000);
    MPI_File_close(&file);
}

static void expect_window(MPI_File file, const char *hint, const char *expected)
{
    MPI_Info hints;
    char value[32];
    int length = sizeof value, found;

    MPI_Info_create(&hints);
    MPI_Info_set(hints, "cb_buffer_size", hint);
    MPI_Info_set(hints, "unknown", "is ignored");
    MPI_File_set_info(file, hints);
    MPI_Info_free(&hints);
    MPI_File_get_info(file, &hints);
    MPI_Info_get_string(hints, "cb_buffer_size", &length, value, &found);
    EXPECT(found && strcmp(value, expected) == 0);
    MPI_Info_get_valuelen(hints, "unknown", &length, &found);
    EXPECT(!found);
    MPI_Info_free(&hints);
}

static void hints(void)
{
    MPI_File file = open_new(MPI_MODE_RDWR);

    expect_window(file, "65536", "65536");
    expect_window(file, "plenty", "65536");
    expect_window(file, rank == size - 1 ? "4096" : "2048", "4096");
    expect_window(file, "1", "1024");
    MPI_File_close(&file);
}

const struct test tests[] = {
    TEST(creating_and_deleting),
    TEST(a_file_outlives_its_communicator),
    TEST(appending_starts_both_pointers_at_the_end),
    TEST(a_sequential_file_changes_view_where_it_stands),
    TEST(sizes),
    TEST(hints),
    {0},
};
