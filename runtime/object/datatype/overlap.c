/* Whether a buffer names some byte twice. Most layouts only ever climb, which the builder has
 * noted; the others, such as a transposed matrix, have their runs listed and sorted. */
#include "base/memory.h"
#include "object/datatype/buffer.h"
#include "object/datatype/builder.h"
#include "object/datatype/walk.h"

enum { MOST_RUNS = 1 << 20 };

static int64_t list_runs(struct buffer buffer, struct bounds *list, int64_t capacity)
{
    struct walk walk;
    struct runs runs;
    int64_t count = 0;

    walk_begin(&walk, buffer.type, 0, buffer_size(buffer));
    while (count < capacity && walk_next(&walk, &runs))
        for (int64_t i = 0; i < runs.count && count < capacity; i++) {
            int64_t offset = runs.offset + i * runs.stride;

            list[count++] = (struct bounds){offset, offset + runs.length};
        }
    walk_end(&walk);
    return count;
}

static int by_start(const void *a, const void *b)
{
    const struct bounds *left = a, *right = b;

    return (left->low > right->low) - (left->low < right->low);
}

bool buffer_overlaps(struct buffer buffer)
{
    const struct datatype *type = buffer.type;

    if (type->true_extent <= labs(type->extent))
        buffer.count = smaller(buffer.count, 1); /* the elements keep clear of each other */
    if (buffer_size(buffer) == 0 || (buffer.count == 1 && type->ascending))
        return false;

    int64_t capacity = smaller(buffer_size(buffer), MOST_RUNS);
    struct bounds *list = allocate(capacity * sizeof *list);
    int64_t count = list_runs(buffer, list, capacity);
    bool overlaps = false;

    qsort(list, count, sizeof *list, by_start);
    for (int64_t i = 1; i < count && !overlaps; i++)
        overlaps = list[i].low < list[i - 1].high;
    free(list);
    return overlaps;
}
