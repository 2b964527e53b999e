#include "files.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static char name[PATH_MAX];

const char *new_file(void)
{
    const char *folder = getenv("TMPDIR");

    snprintf(name, sizeof name, "%s/glass-test-XXXXXX", folder ? folder : "/tmp");
    if (rank == 0)
        EXPECT_EQUAL(close(mkstemp(name)), 0);
    MPI_Bcast(name, sizeof name, MPI_CHAR, 0, MPI_COMM_WORLD);
    return name;
}

MPI_File open_new(int mode)
{
    MPI_File file;

    EXPECT_SUCCESS(MPI_File_open(MPI_COMM_WORLD, new_file(), mode | MPI_MODE_DELETE_ON_CLOSE,
                                 MPI_INFO_NULL, &file));
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    return file;
}

void *contents(int64_t expected_bytes)
{
    void *bytes = scratch(expected_bytes + 1);

    MPI_Barrier(MPI_COMM_WORLD);

    FILE *file = fopen(name, "rb");

    EXPECT(file != NULL);
    EXPECT_EQUAL(fread(bytes, 1, expected_bytes + 1, file), expected_bytes);
    fclose(file);
    MPI_Barrier(MPI_COMM_WORLD);
    return bytes;
}

void fill(const void *bytes, int64_t count)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        FILE *file = fopen(name, "r+b");

        EXPECT(file != NULL);
        EXPECT_EQUAL(fwrite(bytes, 1, count, file), count);
        EXPECT_EQUAL(fclose(file), 0);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

void interleave(MPI_File file)
{
    MPI_Datatype spaced;

    MPI_Type_create_resized(MPI_INT, 0, size * (MPI_Aint)sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    EXPECT_SUCCESS(MPI_File_set_view(file, rank * (MPI_Offset)sizeof(int), MPI_INT, spaced,
                                     "native", MPI_INFO_NULL));
    MPI_Type_free(&spaced);
}

int count_of(const MPI_Status *status, MPI_Datatype type)
{
    int count;

    MPI_Get_count(status, type, &count);
    return count;
}
