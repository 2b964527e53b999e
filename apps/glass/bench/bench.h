/* `glass bench` finds its contestants, plans the jobs that each must run, runs them all in turn
 * again and again, and reports. What is timed is in workloads/. */
#pragma once

#include "lab/page.h"
#include "lab/run.h"

#include "coll/algorithm.h"

/* main.c */

enum { MOST_RIVALS = 8 };

/* Another MPI. */
struct rival {
    const char *compiler;
    char **launcher; /* NULL for the mpiexec beside the compiler */
};

struct bench_options {
    GPtrArray *tests;    /* names from `test_names`, or of collectives; NULL for all */
    GArray *sizes;       /* of int64_t; NULL for each test's own */
    int64_t eager_limit; /* -1 for each transport's own */
    int seconds;
    bool quick;
    GPtrArray *rivals;
};

extern struct bench_options bench;

/* contestants.c */

/* A transport of ours, another MPI, or one of the machine's floors. */
struct contestant {
    struct series *series;
    const char *program;
    char **launcher;       /* of another MPI */
    double launch_seconds; /* for a job that does next to nothing */
};

GPtrArray *find_contestants(struct run *run);

/* plan.c */

/* One job, which gives a sample for each of its keys. */
struct trial {
    const struct contestant *contestant;
    int ranks;
    int64_t eager_limit;
    const char *algorithms; /* for --algorithm, or "" */
    GArray *keys;
    double extra_seconds; /* how much longer it last took than it was allowed */
};

/* The collectives that have a workload come first in `enum collective`. */
enum { MEASURED_COLLECTIVES = COLL_SCAN + 1 };

/* Settles the rank counts and sizes that the options left open, and refuses what cannot be done. */
void plan_prepare(void);
bool is_wanted(const char *test);
int64_t plan_window_bytes(void);
int plan_most_ranks(void);
GPtrArray *plan_trials(const GPtrArray *contestants);

/* The command for a trial, up to the workloads' own arguments. In contestants.c. */
GPtrArray *trial_command(const struct trial *trial);

/* measure.c */

void bench_measure(struct run *run);

/* summary.c, report.c and collectives.c */

void bench_report(struct page *page, const struct run *run);
struct sheet *bench_spreadsheet(const struct run *run);
void report_summary(struct page *page, const struct run *run);
void report_collectives(struct page *page, const struct run *run);

/* Bytes per second from seconds per message. */
struct estimate rate_of(double amount, struct estimate seconds);
