/* Fuzzes mpiexec's PMI server. The first byte of each line picks the rank that sends the rest. */
#include "job/pmi_server.h"
#include "io/bytes.h"
#include "support.h"

#include <assert.h>
#include <string.h>

enum { RANKS = 2 };

static void check_reply(int rank, const char *line)
{
    assert(rank >= 0 && rank < RANKS && starts_with(line, "cmd=") && !strchr(line, '\n'));
}

int LLVMFuzzerTestOneInput(const char *data, size_t length)
{
    struct pmi_server server = {.size = RANKS, .job_name = "job", .reply = check_reply};
    struct bytes input = {0};

    pmi_server_open(&server);
    bytes_append(&input, data, length);
    for (const char *line; (line = bytes_take_line(&input)) && *line;) {
        int waiting = 0;

        pmi_server_handle(&server, (unsigned char)line[0] % RANKS, line + 1);
        for (int rank = 0; rank < RANKS; rank++)
            waiting += server.clients[rank].stage == PMI_IN_BARRIER;
        assert(waiting == server.in_barrier && waiting < RANKS);
    }
    bytes_free(&input);
    pmi_server_close(&server);
    return 0;
}
