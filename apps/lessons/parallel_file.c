/* Six ways for each rank to write its part of one file. Rank 0 writes "aaaa", rank 1 "bbbb", and so
 * on, into files named after the ways; look at them with `head *.txt`.
 *
 * Run: mpiexec -n 4 ./parallel_file */
#include <mpi.h>
#include <string.h>

enum { PART = 4 };
enum { SEEK, OFFSET, SHARED, ORDERED, COLLECTIVE, VIEW, WAYS };

static void write_part(MPI_File file, int way, const char *part, int rank, int size)
{
    MPI_Offset mine = (MPI_Offset)rank * PART;
    MPI_Datatype spaced;

    if (way == SEEK) { /* each rank has a file pointer of its own */
        MPI_File_seek(file, mine, MPI_SEEK_SET);
        MPI_File_write(file, part, PART, MPI_CHAR, MPI_STATUS_IGNORE);
    } else if (way == OFFSET) {
        MPI_File_write_at(file, mine, part, PART, MPI_CHAR, MPI_STATUS_IGNORE);
    } else if (way == SHARED) { /* one pointer for all: first come, first served */
        MPI_File_write_shared(file, part, PART, MPI_CHAR, MPI_STATUS_IGNORE);
    } else if (way == ORDERED) { /* the same pointer, in rank order */
        MPI_File_write_ordered(file, part, PART, MPI_CHAR, MPI_STATUS_IGNORE);
    } else if (way == COLLECTIVE) { /* MPI sees all the parts, and may join them */
        MPI_File_write_at_all(file, mine, part, PART, MPI_CHAR, MPI_STATUS_IGNORE);
    } else { /* a view shows a rank only its own bytes, here every size-th one */
        MPI_Type_create_resized(MPI_CHAR, 0, size, &spaced);
        MPI_Type_commit(&spaced);
        MPI_File_set_view(file, rank, MPI_CHAR, spaced, "native", MPI_INFO_NULL);
        MPI_File_write_all(file, part, PART, MPI_CHAR, MPI_STATUS_IGNORE);
        MPI_Type_free(&spaced);
    }
}

int main(int argc, char **argv)
{
    const char *const names[WAYS] = {"seek.txt",    "offset.txt",     "shared.txt",
                                     "ordered.txt", "collective.txt", "view.txt"};
    char part[PART];
    int rank, size;
    MPI_File file;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL); /* by default they are not */
    memset(part, 'a' + rank % 26, PART);

    for (int way = 0; way < WAYS; way++) {
        MPI_File_open(MPI_COMM_WORLD, names[way], MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                      &file);
        MPI_File_set_size(file, (MPI_Offset)size * PART); /* an old file may be longer */
        write_part(file, way, part, rank, size);
        MPI_File_close(&file);
    }
    MPI_Finalize();
    return 0;
}
