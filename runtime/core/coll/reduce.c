/* Reduce: the root gets input 0 op input 1 op ... op input p-1.
 *
 * An algorithm may put the brackets where it likes, but keeps the operands in rank order unless it
 * says that it needs a commutative op. It always puts them in the same places, whichever message
 * comes first, so a floating-point sum has the same bits on every run. */
#include "base/memory.h"
#include "base/speed.h"
#include "coll/algorithm.h"
#include "coll/hosts.h"
#include "coll/tree.h"

/* Linear: the root takes each rank's input in turn.
 * Cost: latency + (p - 1) * (n / bandwidth + the op on n bytes). */
SHARED_FAST_PATH void reduce_linear(struct coll *c, struct buffer input, struct buffer result,
                                    int root)
{
    if (c->rank != root) {
        coll_send(c, input, root);
        coll_wait(c);
        return;
    }

    /* From the last rank down, since a user's op leaves its result in the right operand. */
    struct buffer incoming = coll_scratch(c, input), so_far = input;
    struct buffer total = same_buffer(input, result) ? coll_scratch(c, input) : result;
    if (root != c->size - 1) {
        coll_recv(c, total, c->size - 1);
        coll_wait(c);
        so_far = total;
    }
    for (int rank = c->size - 2; rank >= 0; rank--) {
        if (rank != root) {
            coll_recv(c, incoming, rank);
            coll_wait(c);
        }
        coll_reduce(c, rank == 0 ? result : total, rank == root ? input : incoming, so_far);
        so_far = rank == 0 ? result : total;
    }
    coll_copy(c, result, so_far);
}

/* Scratch for a rank of a tree. A leaf needs none, and the root's total is the result. */
struct room {
    struct buffer incoming, total;
};

static struct room make_room(struct coll *c, const struct tree *tree, struct buffer model)
{
    bool combines = tree->child_count > 0;

    return (struct room){combines ? coll_scratch(c, model) : model,
                         combines && tree->parent != NO_RANK ? coll_scratch(c, model) : model};
}

static void reduce_subtree(struct coll *c, const struct tree *tree, struct buffer input,
                           struct buffer incoming, struct buffer total)
{
    struct buffer so_far = input;

    for (int i = tree->child_count - 1; i >= 0; i--) {
        coll_recv(c, incoming, tree->children[i]);
        coll_wait(c);
        reduce_in_order(c, total, so_far, incoming, tree->children[i]);
        so_far = total;
    }
    if (tree->parent == NO_RANK) {
        coll_copy(c, total, so_far);
    } else {
        coll_send(c, so_far, tree->parent);
        coll_wait(c);
    }
}

/* Binomial: each rank combines its subtree, the nearest child first, and sends the outcome up.
 * Cost: ceil(log2 p) * (latency + n / bandwidth + the op on n bytes). */
static void reduce_binomial(struct coll *c, struct buffer input, struct buffer result, int root)
{
    struct tree tree = binomial_tree(c->rank, c->size, root);
    struct room room = make_room(c, &tree, input);

    reduce_subtree(c, &tree, input, room.incoming, c->rank == root ? result : room.total);
}

/* Up the tree once for each segment. A rank combines one while the next is on its way, and while it
 * is still in the cache. */
static void reduce_in_segments(struct coll *c, const struct tree *tree, struct buffer input,
                               struct buffer result, int64_t segment_bytes)
{
    int64_t step = larger(1, segment_bytes / larger(1, input.type->size));
    struct room room = make_room(c, tree, buffer_slice(input, 0, smaller(step, input.count)));

    for (int64_t first = 0; first < input.count; first += step) {
        int64_t count = smaller(step, input.count - first);
        struct buffer total = tree->parent == NO_RANK ? buffer_slice(result, first, count)
                                                      : buffer_slice(room.total, 0, count);

        reduce_subtree(c, tree, buffer_slice(input, first, count),
                       buffer_slice(room.incoming, 0, count), total);
    }
}

/* Pipelined: the binomial tree, in s segments.
 * Cost: (ceil(log2 p) + s - 1) * (latency + n / s / bandwidth + the op on n / s bytes), or more at
 * a rank with several children. */
static void reduce_pipelined(struct coll *c, struct buffer input, struct buffer result, int root)
{
    struct tree tree = binomial_tree(c->rank, c->size, root);

    reduce_in_segments(c, &tree, input, result, 64 << 10);
}

/* Chain: s segments flow from each end of the ranks to the root. No other rank hears from two, so
 * none has to keep what one sends while it waits for another.
 * Cost: (p - 2 + s) * (latency + n / s / bandwidth + the op on n / s bytes). */
static void reduce_chain(struct coll *c, struct buffer input, struct buffer result, int root)
{
    struct tree tree = {.parent = c->rank == root ? NO_RANK : c->rank + (c->rank < root ? 1 : -1)};

    if (c->rank <= root && c->rank > 0)
        tree.children[tree.child_count++] = c->rank - 1;
    if (c->rank >= root && c->rank < c->size - 1)
        tree.children[tree.child_count++] = c->rank + 1;
    reduce_in_segments(c, &tree, input, result, 16 << 10);
}

/* Two-level: within each host, and then among the hosts.
 * Cost: a reduction within a host and one among the hosts. One message leaves each. */
static void reduce_two_level(struct coll *c, struct buffer input, struct buffer result, int root)
{
    struct levels levels = two_levels(c, root);
    struct buffer ours = levels.leads && c->rank != root ? coll_scratch(c, input) : result;

    reduce(&levels.host, input, ours, levels.leader);
    if (levels.leads)
        reduce(&levels.leaders, ours, result, levels.root);
}

const struct algorithm reduce_algorithms[] = {
    {"linear", .reduce = reduce_linear},
    {"binomial", .reduce = reduce_binomial},
    {"pipelined", .reduce = reduce_pipelined},
    {"chain", .reduce = reduce_chain},
    {"two-level", .reduce = reduce_two_level, .needs = HOST_BY_HOST},
    {0},
};

void reduce(struct coll *c, struct buffer input, struct buffer result, int root)
{
    choose(c, COLL_REDUCE, buffer_size(input), 0)->reduce(c, input, result, root);
}
