/* The deadlock detector, in a simulated job where every packet, report and wave is delayed at
 * random. It must speak if and only if nothing can happen any more. */
#include "unit.h"

#include "diagnosis/deadlock.h"

#include <stdlib.h>

enum { RANKS = 3, JOBS = 2000, MOST_STEPS = 100000, MOST_DELAYED = 4 };

struct simulated_rank {
    struct sleep_report now, delayed[MOST_DELAYED]; /* the reports arrive in order */
    int reports_sent, reports_arrived;
    int packets_coming;
    bool is_awake, has_reported;
};

struct simulation {
    struct simulated_rank ranks[RANKS];
    struct detector detector;
    int sends_left;
    unsigned seed;
};

static int draw(struct simulation *job, int limit)
{
    return rand_r(&job->seed) % limit;
}

static void run_rank(struct simulation *job, struct simulated_rank *rank)
{
    if (rank->is_awake && job->sends_left > 0 && draw(job, 4) != 0) {
        job->sends_left--;
        job->ranks[draw(job, RANKS)].packets_coming++;
        rank->now.sent++;
    } else if (rank->is_awake) {
        rank->is_awake = false;
    } else if (rank->packets_coming > 0 && draw(job, 2)) {
        rank->packets_coming--;
        rank->now.handled++;
        rank->is_awake = true;
        rank->has_reported = false;
    } else if (rank->now.wave != job->detector.wave && draw(job, 2)) {
        rank->now.wave = job->detector.wave;
        rank->has_reported = false;
    } else if (!rank->has_reported && rank->reports_sent - rank->reports_arrived < MOST_DELAYED) {
        rank->delayed[rank->reports_sent++ % MOST_DELAYED] = rank->now;
        rank->has_reported = true;
    }
}

static enum verdict step(struct simulation *job)
{
    int number = draw(job, RANKS);
    struct simulated_rank *rank = &job->ranks[number];

    if (rank->reports_arrived < rank->reports_sent && draw(job, 2))
        return detector_add(&job->detector, number,
                            rank->delayed[rank->reports_arrived++ % MOST_DELAYED]);
    run_rank(job, rank);
    return VERDICT_NONE;
}

static bool is_dead(const struct simulation *job)
{
    for (int i = 0; i < RANKS; i++)
        if (job->ranks[i].is_awake || job->ranks[i].packets_coming > 0)
            return false;
    return true;
}

START_TEST(finds_every_deadlock_and_nothing_else)
{
    int early_waves = 0;

    for (unsigned seed = 0; seed < JOBS; seed++) {
        struct simulation job = {.detector = detector_create(RANKS), .sends_left = 8, .seed = seed};
        enum verdict verdict = VERDICT_NONE;

        for (int i = 0; i < RANKS; i++)
            job.ranks[i].is_awake = true;
        for (int steps = 0; steps < MOST_STEPS && verdict != VERDICT_DEADLOCK; steps++) {
            verdict = step(&job);
            early_waves += verdict == VERDICT_START_WAVE && !is_dead(&job);
        }
        ck_assert_int_eq(verdict, VERDICT_DEADLOCK);
        ck_assert(is_dead(&job));
        free(job.detector.latest);
        free(job.detector.has_reported);
    }
    ck_assert_int_gt(early_waves, 0); /* each would have been a false alarm, without the wave */
}
END_TEST

START_TEST(ranks_all_in_finalize_are_not_deadlocked)
{
    static struct detector detector;

    detector = detector_create(2);
    for (int rank = 0; rank < 2; rank++)
        ck_assert_int_eq(detector_add(&detector, rank, (struct sleep_report){.in_finalize = true}),
                         VERDICT_NONE);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, finds_every_deadlock_and_nothing_else);
    tcase_add_test(tests, ranks_all_in_finalize_are_not_deadlocked);
}
