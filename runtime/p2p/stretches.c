#include "p2p/stretches.h"

#include "base/job.h"
#include "base/memory.h"

#include <search.h>

struct stretch {
    struct bounds span; /* first, so that a bare span can be the key of a search */
    struct link members;
};

static void *tree;

/* Spans that overlap count as equal, so a search finds a stretch that the span meets. */
static int by_address(const void *a, const void *b)
{
    const struct bounds *left = a, *right = b;

    return (left->low >= right->high) - (left->high <= right->low);
}

static struct stretch *find(struct bounds span)
{
    struct stretch **node = tfind(&span, &tree, by_address);

    return node ? *node : NULL;
}

static void absorb(struct stretch *whole, struct stretch *part)
{
    tdelete(part, &tree, by_address);
    whole->span = (struct bounds){smaller(whole->span.low, part->span.low),
                                  larger(whole->span.high, part->span.high)};
    list_append_all(&whole->members, &part->members);
    free(part);
}

struct link *stretch_join(struct link *member, struct bounds span)
{
    struct stretch *whole = allocate(sizeof *whole), *part;

    *whole = (struct stretch){span, EMPTY_LIST(whole->members)};
    while ((part = find(span)))
        absorb(whole, part);
    list_append(&whole->members, member);
    if (!tsearch(whole, &tree, by_address))
        job_fail("out of memory");
    return &whole->members;
}

/* A stretch does not shrink as its members leave; it goes with the last. */
void stretch_leave(struct link *member, struct bounds span)
{
    struct stretch *stretch = find(span);

    list_remove(member);
    if (!list_is_empty(&stretch->members))
        return;
    tdelete(stretch, &tree, by_address);
    free(stretch);
}
