/* Which algorithm runs: the user's if it can, and otherwise that of the first rule that fits.
 *
 * A small collective pays for its rounds, and a large one for the bytes that its busiest rank
 * moves. With more ranks than cores a round lasts until the scheduler has been round all the ranks,
 * so there the flattest algorithm wins. Across hosts, what counts is how often the network is
 * crossed.
 */
#include "base/job.h"
#include "base/speed.h"
#include "coll/algorithm.h"
#include "coll/hosts.h"
#include "coll/step.h"
#include "hooks.h"

#include <string.h>

#define KiB ((int64_t)1024)
#define ANY INT64_MAX

/* Each collective's last rule fits every call. */
static const struct rule {
    enum collective collective;
    enum trait when; /* beyond what the algorithm itself needs */
    int64_t most_ranks, most_bytes;
    const char *algorithm;
} rules[] = {
    /* clang-format off */
    {COLL_BARRIER,            0,       2,   ANY,       "dissemination"},
    {COLL_BARRIER,            0,       ANY, ANY,       "two-level"},
    {COLL_BARRIER,            CROWDED, ANY, ANY,       "linear"},
    {COLL_BARRIER,            0,       ANY, ANY,       "dissemination"},

    {COLL_BCAST,              0,       2,   ANY,       "linear"},
    {COLL_BCAST,              0,       ANY, ANY,       "two-level"},
    {COLL_BCAST,              CROWDED, ANY, ANY,       "linear"},
    {COLL_BCAST,              0,       ANY, 256 * KiB, "binomial"},
    {COLL_BCAST,              0,       8,   ANY,       "chain"},
    {COLL_BCAST,              0,       ANY, ANY,       "scatter-allgather"},

    {COLL_GATHER,             0,       ANY, 8 * KiB,   "two-level"},
    {COLL_GATHER,             CROWDED, ANY, ANY,       "linear"},
    {COLL_GATHER,             0,       4,   ANY,       "linear"},
    {COLL_GATHER,             0,       ANY, 2 * KiB,   "binomial"},
    {COLL_GATHER,             0,       ANY, ANY,       "linear"},

    {COLL_SCATTER,            0,       ANY, 8 * KiB,   "two-level"},
    {COLL_SCATTER,            CROWDED, ANY, ANY,       "linear"},
    {COLL_SCATTER,            0,       4,   ANY,       "linear"},
    {COLL_SCATTER,            0,       ANY, 2 * KiB,   "binomial"},
    {COLL_SCATTER,            0,       ANY, ANY,       "linear"},

    {COLL_ALLGATHER,          0,       2,   ANY,       "direct"},
    {COLL_ALLGATHER,          0,       ANY, ANY,       "two-level"},
    {COLL_ALLGATHER,          CROWDED, ANY, 256,       "linear"},
    {COLL_ALLGATHER,          CROWDED, 4,   ANY,       "direct"},
    {COLL_ALLGATHER,          CROWDED, 64,  4 * KiB,   "linear"},
    {COLL_ALLGATHER,          CROWDED, ANY, ANY,       "direct"},
    {COLL_ALLGATHER,          0,       4,   ANY,       "direct"},
    {COLL_ALLGATHER,          0,       ANY, 4 * KiB,   "bruck"},
    {COLL_ALLGATHER,          0,       ANY, ANY,       "ring"},

    {COLL_ALLTOALL,           0,       256, 512,       "two-level"},
    {COLL_ALLTOALL,           CROWDED, ANY, ANY,       "direct"},
    {COLL_ALLTOALL,           0,       16,  ANY,       "direct"},
    {COLL_ALLTOALL,           0,       ANY, 256,       "bruck"},
    {COLL_ALLTOALL,           0,       ANY, 32 * KiB,  "direct"},
    {COLL_ALLTOALL,           0,       ANY, ANY,       "pairwise"},
    {COLL_ALLTOALL,           0,       ANY, ANY,       "swap"},

    {COLL_REDUCE,             0,       2,   64 * KiB,  "linear"},
    {COLL_REDUCE,             0,       ANY, ANY,       "two-level"},
    {COLL_REDUCE,             CROWDED, ANY, 8 * KiB,   "linear"},
    {COLL_REDUCE,             0,       ANY, 64 * KiB,  "binomial"},
    {COLL_REDUCE,             CROWDED, 32,  ANY,       "chain"},
    {COLL_REDUCE,             CROWDED, ANY, ANY,       "binomial"},
    {COLL_REDUCE,             0,       ANY, ANY,       "pipelined"},

    {COLL_ALLREDUCE,          0,       2,   8 * KiB,   "recursive-doubling"},
    {COLL_ALLREDUCE,          0,       ANY, ANY,       "two-level"},
    {COLL_ALLREDUCE,          CROWDED, ANY, 8 * KiB,   "linear"},
    {COLL_ALLREDUCE,          CROWDED, 4,   ANY,       "rabenseifner"},
    {COLL_ALLREDUCE,          CROWDED, ANY, 128 * KiB, "reduce-then-bcast"},
    {COLL_ALLREDUCE,          0,       ANY, 8 * KiB,   "recursive-doubling"},
    {COLL_ALLREDUCE,          0,       ANY, ANY,       "rabenseifner"},

    {COLL_REDUCE_SCATTER,     0,       2,   ANY,       "pairwise"},
    {COLL_REDUCE_SCATTER,     0,       ANY, ANY,       "two-level"},
    {COLL_REDUCE_SCATTER,     0,       ANY, 16 * KiB,  "reduce-then-scatter"},
    {COLL_REDUCE_SCATTER,     0,       ANY, ANY,       "pairwise"},

    {COLL_SCAN,               0,       ANY, ANY,       "two-level"},
    {COLL_SCAN,               0,       ANY, 8 * KiB,   "recursive-doubling"},
    {COLL_SCAN,               0,       ANY, ANY,       "up-down"},
    {COLL_EXSCAN,             0,       ANY, ANY,       "two-level"},
    {COLL_EXSCAN,             0,       ANY, 8 * KiB,   "recursive-doubling"},
    {COLL_EXSCAN,             0,       ANY, ANY,       "up-down"},

    {COLL_NEIGHBOR_ALLGATHER, 0,       ANY, ANY,       "direct"},
    {COLL_NEIGHBOR_ALLTOALL,  0,       ANY, ANY,       "direct"},
    /* clang-format on */
};

enum { RULE_COUNT = sizeof rules / sizeof *rules };

/* The rules again, with their names looked up, and all that each needs in `when`. */
static struct choice {
    struct rule rule;
    const struct algorithm *algorithm;
} choices[RULE_COUNT], *first_choice[COLLECTIVE_COUNT];

struct conditions job_conditions;

void look_up_rules(const struct collective_entry entries[])
{
    for (int i = RULE_COUNT - 1; i >= 0; i--) {
        const struct algorithm *algorithm = entries[rules[i].collective].algorithms;

        while (algorithm->name && strcmp(algorithm->name, rules[i].algorithm) != 0)
            algorithm++;
        if (!algorithm->name)
            job_fail("a rule in " __FILE__ " names no algorithm: %s", rules[i].algorithm);
        choices[i] = (struct choice){rules[i], algorithm};
        choices[i].rule.when |= algorithm->needs;
        first_choice[rules[i].collective] = &choices[i];
    }
}

void announce(struct coll *c, const struct algorithm *algorithm)
{
    if (c->work->algorithm)
        return;
    c->work->algorithm = algorithm;
    on_algorithm_chosen(c);
}

static enum trait traits_of(struct coll *c)
{
    const struct conditions *conditions = c->work->conditions;
    const struct op *op = c->work->call->op;
    enum trait traits =
        (op && op->commutative ? COMMUTATIVE : 0) | (conditions->crowded ? CROWDED : 0);

    if (conditions->host_count <= 1 || !has_two_levels(c))
        return traits;
    if (hosts_are_in_order(c))
        return traits | SEVERAL_HOSTS | HOSTS_IN_ORDER | HOST_BY_HOST;
    return traits | SEVERAL_HOSTS | (traits & COMMUTATIVE ? HOST_BY_HOST : 0);
}

const struct algorithm *choose(struct coll *c, enum collective collective, int64_t bytes,
                               enum trait traits)
{
    const struct algorithm *algorithm = c->work->conditions->preferred[collective];
    enum trait lacking = ~(traits | traits_of(c));

    if (!algorithm || algorithm->needs & lacking) {
        const struct choice *choice = first_choice[collective];

        while (c->size > choice->rule.most_ranks || bytes > choice->rule.most_bytes ||
               choice->rule.when & lacking)
            choice++;
        algorithm = choice->algorithm;
    }
    announce(c, algorithm);
    return algorithm;
}

const struct algorithm *choose_for_blocks(struct coll *c, enum collective collective,
                                          struct blocks blocks, struct buffer known)
{
    return blocks.spread ? choose(c, collective, 0, 0)
                         : choose(c, collective, buffer_size(known), EQUAL_BLOCKS);
}
