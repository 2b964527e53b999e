/* A message of more than 2^32 bytes. The buffers map the same memory again and again, to keep the
 * test small; only the last block, which lies past 2^32, is a block of its own. */
#include "common.h"

#include <sys/mman.h>
#include <unistd.h>

enum { BLOCK = 16 << 20, BLOCKS = 257 };

static unsigned char *repeated_block(void)
{
    int fd = memfd_create("block", 0);
    unsigned char *start =
        mmap(NULL, (size_t)BLOCK * BLOCKS, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    EXPECT(fd >= 0 && ftruncate(fd, BLOCK) == 0 && start != MAP_FAILED);
    for (size_t i = 0; i < BLOCKS - 1; i++)
        EXPECT(mmap(start + i * BLOCK, BLOCK, PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_FIXED | MAP_POPULATE, fd, 0) != MAP_FAILED);
    EXPECT(mprotect(start + (size_t)BLOCK * (BLOCKS - 1), BLOCK, PROT_READ | PROT_WRITE) == 0);
    close(fd);
    return start;
}

static void message_past_four_gibibytes(void)
{
    const MPI_Count length = (MPI_Count)BLOCK * BLOCKS;
    unsigned char *data = repeated_block(), *last = data + length - BLOCK;
    MPI_Status status;
    MPI_Count count;

    for (int i = 0; i < BLOCK && rank == 0; i++) {
        data[i] = pattern(1, i);
        last[i] = pattern(2, i);
    }
    if (rank == 0 && size > 1)
        MPI_Send_c(data, length, MPI_BYTE, 1, 0, WORLD);
    if (rank == 1) {
        MPI_Recv_c(data, length, MPI_BYTE, 0, 0, WORLD, &status);
        MPI_Get_count_c(&status, MPI_BYTE, &count);
        EXPECT(count == length && count_of(&status, MPI_BYTE) == MPI_UNDEFINED);
        EXPECT(holds(data, BLOCK, 1) && holds(last, BLOCK, 2));
    }
    munmap(data, length);
}

const struct test tests[] = {TEST(message_past_four_gibibytes), {0}};
