/* The time of a collective under the LogGP model, found by playing the steps that its real
 * algorithm records. No job need be running. */
#pragma once

#include <stdint.h>

/* In seconds. A lone message of n bytes takes o + L + n * G + o. Messages from one rank, or to one,
 * are max(o, g) + n * G apart. One above the eager limit first needs a handshake, 2 * (L + 2 * o).
 */
struct loggp {
    double latency;      /* L: on the wire */
    double overhead;     /* o: of the processor's time, at each end of a message */
    double gap;          /* g */
    double gap_per_byte; /* G: one over the bandwidth */
    int64_t eager_limit; /* in bytes */
};

/* Seconds until the last rank is done, or NAN if a name is unknown or the job too large. The names
 * are those of `glass info`; a NULL algorithm is the one that the runtime would choose if each rank
 * had a core. `bytes` is the whole buffer of a broadcast or reduction, and otherwise one block. */
double predict_collective(const char *collective, const char *algorithm, int ranks, int64_t bytes,
                          const struct loggp *model);
