/* The server side of PMI-1, the text protocol by which ranks learn of each other. A rank PUTs its
 * address under a key and enters a BARRIER, after which any rank can GET it:
 *
 *   rank:    cmd=put kvsname=job key=tcp-3 value=10.0.0.7:4711
 *   server:  cmd=put_result rc=0
 *
 * The server does no I/O: it is given lines, and answers through `reply`. */
#pragma once

#include <stdbool.h>

enum { PMI_LONGEST_KEY = 63, PMI_LONGEST_VALUE = 1023 };

enum pmi_stage { PMI_SILENT, PMI_INITIALIZED, PMI_IN_BARRIER, PMI_FINALIZED };

struct pmi_server {
    /* Set by the caller. */
    int size;
    const char *job_name;
    void (*reply)(int rank, const char *line);

    struct pmi_client {
        enum pmi_stage stage;
        int application; /* the caller sets this too, after opening */
    } * clients;
    int in_barrier;
    void *store; /* a tsearch tree of keys and values */
};

/* What a line means for the job, beyond the reply that it has had. */
struct pmi_event {
    enum { PMI_NO_EVENT, PMI_EVENT_INIT, PMI_EVENT_ABORT, PMI_EVENT_MISUSE } kind;
    int exit_code;       /* of an abort */
    const char *problem; /* of a misuse: the end of a sentence that starts with the rank */
};

void pmi_server_open(struct pmi_server *server);
void pmi_server_close(struct pmi_server *server);
void pmi_server_put(struct pmi_server *server, const char *key, const char *value);
struct pmi_event pmi_server_handle(struct pmi_server *server, int rank, const char *line);
