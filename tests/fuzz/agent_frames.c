/* Fuzzes the frames between mpiexec and its agents: a frame that is taken encodes to itself. */
#include "io/frame.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const char *data, size_t length)
{
    struct bytes input = {0}, again = {0};
    struct message message;

    bytes_append(&input, data, length);
    while (frame_take(&input, &message) == FRAME_TAKEN)
        frame_append(&again, &message);
    assert(again.length + input.length == length);
    assert(again.length == 0 || memcmp(again.front, data, again.length) == 0);
    bytes_free(&input);
    bytes_free(&again);
    return 0;
}
