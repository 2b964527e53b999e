/* Running other programs: mpiexec, compilers and gnuplot. None of them outlives us. */
#pragma once

#include <glib.h>

struct outcome {
    const char *failure; /* NULL if the program succeeded */
    double seconds;
    char *output, *errors;
};

/* A command is a list of words, which it does not own. The arguments here end with NULL. */
void command_add(GPtrArray *command, ...) __attribute__((sentinel));

/* Runs it to its end. `input` is for its standard input, and may be NULL. */
struct outcome launch(const GPtrArray *command, const GString *input);
void outcome_free(struct outcome *outcome);

/* Passes on the program's last words, and ends ours. `what` is what was being done. */
_Noreturn void outcome_fail(const struct outcome *outcome, const char *what);

/* The first thing that a failed program had to say, less the rank that said it and its advice. */
const char *outcome_reason(const struct outcome *outcome);

/* A file of this installation, given its path from the folder that holds `glass`. */
const char *installed(const char *path);
