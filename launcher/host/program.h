/* One program of the job, as a host sees it: where its file is, and what it is started with. */
#pragma once

#include "io/process.h"
#include "message.h"
#include "support.h"

struct program {
    char *directory;
    struct words variables; /* NAME=VALUE, on top of the host's environment */
    struct words command;
    char *path; /* these two are set by program_prepare */
    struct words environment;
};

struct program program_unpack(const struct message *message);

/* Returns NULL, or a problem that the caller frees, and with it an exit status. */
char *program_prepare(struct program *program, int *status);

/* Valid until the next call. */
struct process_setup program_setup(struct program *program, int rank);
