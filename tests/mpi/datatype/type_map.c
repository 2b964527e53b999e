#include "type_map.h"

enum { MOST_BLOCKS = 4, MOST_DIMENSIONS = 3, MOST_ENTRIES = 200 };

/* Calls a constructor or its _c form, as chance has it. ARRAY arguments follow that choice. */
#define CONSTRUCT(function, ...)                                                                   \
    do {                                                                                           \
        bool large = draw(2);                                                                      \
        (large ? function##_c(__VA_ARGS__) : function(__VA_ARGS__));                               \
    } while (0)
#define ARRAY(numbers) (large ? (void *)(numbers).wide : (void *)(numbers).narrow)

struct numbers {
    int narrow[MOST_BLOCKS];
    MPI_Count wide[MOST_BLOCKS];
};

static int set(struct numbers *numbers, int index, int value)
{
    numbers->wide[index] = numbers->narrow[index] = value;
    return value;
}

static int between(int lowest, int highest)
{
    return lowest + (int)draw(highest - lowest + 1);
}

/* Sometimes none, which is where constructors go wrong. */
static int a_few(void)
{
    return draw(12) ? between(1, MOST_BLOCKS) : 0;
}

int map_size(const struct type_map *map)
{
    int bytes = 0;

    for (int i = 0; i < map->count; i++)
        bytes += map->entries[i].size;
    return bytes;
}

struct span map_true_bounds(const struct type_map *map)
{
    struct span span = {0, 0};

    for (int i = 0; i < map->count; i++) {
        struct entry entry = map->entries[i];

        if (i == 0 || entry.offset < span.low)
            span.low = entry.offset;
        if (i == 0 || entry.offset + entry.size > span.high)
            span.high = entry.offset + entry.size;
    }
    return span;
}

/* Each primitive used here is aligned to its own size, and the sizes are powers of two. */
struct span map_bounds(const struct type_map *map)
{
    struct span span = map_true_bounds(map);

    if (map->marked)
        return (struct span){map->lower_marker, map->upper_marker};
    for (int i = 0; i < map->count; i++)
        while ((span.high - span.low) % map->entries[i].size != 0)
            span.high++;
    return span;
}

static MPI_Aint extent_of(const struct type_map *map)
{
    struct span bounds = map_bounds(map);

    return bounds.high - bounds.low;
}

static void mark(struct type_map *map, MPI_Aint lower, MPI_Aint upper)
{
    map->marked = true;
    map->lower_marker = lower;
    map->upper_marker = upper;
}

static void add_entry(struct type_map *map, MPI_Aint offset, int bytes)
{
    if ((map->count & (map->count - 1)) == 0) {
        struct entry *more = realloc(map->entries, (2 * (size_t)map->count + 1) * sizeof *more);

        if (!more)
            fail("out of memory", __FILE__, __LINE__);
        map->entries = more;
    }
    map->entries[map->count++] = (struct entry){offset, bytes};
}

static void add_copies(struct type_map *map, const struct type_map *old, MPI_Aint origin, int count)
{
    MPI_Aint extent = extent_of(old);

    for (int copy = 0; copy < count; copy++, origin += extent) {
        MPI_Aint lower = origin + old->lower_marker, upper = origin + old->upper_marker;

        for (int i = 0; i < old->count; i++)
            add_entry(map, origin + old->entries[i].offset, old->entries[i].size);
        if (old->marked)
            mark(map, map->marked && map->lower_marker < lower ? map->lower_marker : lower,
                 map->marked && map->upper_marker > upper ? map->upper_marker : upper);
    }
}

struct type_map map_repeat(const struct type_map *map, int count)
{
    struct type_map all = {.handle = MPI_DATATYPE_NULL};

    add_copies(&all, map, 0, count);
    return all;
}

static struct type_map predefined(void)
{
    static const struct {
        MPI_Datatype handle;
        int size, index_offset;
    } choices[] = {{MPI_CHAR, 1, 0},   {MPI_SHORT, 2, 0},     {MPI_INT, 4, 0},
                   {MPI_DOUBLE, 8, 0}, {MPI_SHORT_INT, 2, 4}, {MPI_DOUBLE_INT, 8, 8}};
    unsigned choice = draw(sizeof choices / sizeof *choices);
    struct type_map map = {.handle = choices[choice].handle};

    add_entry(&map, 0, choices[choice].size);
    if (choices[choice].index_offset)
        add_entry(&map, choices[choice].index_offset, sizeof(int));
    return map;
}

static void make_contiguous(struct type_map *map, const struct type_map *old)
{
    int count = a_few();

    add_copies(map, old, 0, count);
    CONSTRUCT(MPI_Type_contiguous, count, old->handle, &map->handle);
}

/* A distance in bytes: usually whole elements, so that blocks often touch, and sometimes not. */
static MPI_Aint nudged(MPI_Aint bytes)
{
    return draw(2) ? bytes : bytes + between(0, 9);
}

static void make_vector(struct type_map *map, const struct type_map *old)
{
    int count = a_few(), length = a_few(), stride = length + between(-1, 2);
    bool in_bytes = draw(2);

    stride = draw(4) ? stride : -stride;
    MPI_Aint step = in_bytes ? nudged(stride * extent_of(old)) : stride * extent_of(old);
    for (int i = 0; i < count; i++)
        add_copies(map, old, i * step, length);
    if (in_bytes)
        CONSTRUCT(MPI_Type_create_hvector, count, length, step, old->handle, &map->handle);
    else
        CONSTRUCT(MPI_Type_vector, count, length, stride, old->handle, &map->handle);
}

static void make_indexed(struct type_map *map, const struct type_map *old)
{
    int count = a_few(), length = a_few(), next = between(-3, 3);
    bool in_bytes = draw(2), equal = draw(2), in_order = draw(3);
    struct numbers lengths = {0}, places = {0};
    MPI_Aint offsets[MOST_BLOCKS] = {0};
    MPI_Datatype *made = &map->handle;

    for (int i = 0; i < count; i++) {
        offsets[i] = set(&places, i, in_order ? next : between(-12, 12)) * extent_of(old);
        offsets[i] = in_bytes ? nudged(offsets[i]) : offsets[i];
        next += set(&lengths, i, equal ? length : a_few()) + between(0, 1);
        add_copies(map, old, offsets[i], lengths.narrow[i]);
    }
    if (in_bytes && equal)
        CONSTRUCT(MPI_Type_create_hindexed_block, count, length, offsets, old->handle, made);
    else if (in_bytes)
        CONSTRUCT(MPI_Type_create_hindexed, count, ARRAY(lengths), offsets, old->handle, made);
    else if (equal)
        CONSTRUCT(MPI_Type_create_indexed_block, count, length, ARRAY(places), old->handle, made);
    else
        CONSTRUCT(MPI_Type_indexed, count, ARRAY(lengths), ARRAY(places), old->handle, made);
}

static void make_struct(struct type_map *map, const struct type_map *old)
{
    int count = a_few();
    struct type_map others[MOST_BLOCKS];
    struct numbers lengths = {0};
    MPI_Aint offsets[MOST_BLOCKS] = {0}, next = between(-8, 8);
    MPI_Datatype types[MOST_BLOCKS] = {0};

    for (int i = 0; i < count; i++) {
        others[i] = map_random(between(0, 1));
        const struct type_map *member = draw(2) ? old : &others[i];

        types[i] = member->handle;
        offsets[i] = nudged(next) - map_bounds(member).low;
        add_copies(map, member, offsets[i], set(&lengths, i, a_few()));
        next = draw(6) ? map_true_bounds(map).high : -next;
    }
    CONSTRUCT(MPI_Type_create_struct, count, ARRAY(lengths), offsets, types, &map->handle);
    for (int i = 0; i < count; i++)
        map_free(&others[i]);
}

static void make_resized(struct type_map *map, const struct type_map *old)
{
    struct span data = map_true_bounds(old);
    MPI_Aint lb = between(-9, 9), extent = draw(4) ? nudged(data.high - data.low) : between(0, 9);

    extent = draw(6) ? extent : -extent;
    add_copies(map, old, 0, 1);
    mark(map, lb, lb + extent);
    CONSTRUCT(MPI_Type_create_resized, old->handle, lb, extent, &map->handle);
}

static void make_duplicate(struct type_map *map, const struct type_map *old)
{
    add_copies(map, old, 0, 1);
    MPI_Type_dup(old->handle, &map->handle);
}

/* An array, and the indices in each dimension that belong to the type. */
struct array {
    int dimensions, order;
    struct numbers sizes;
    unsigned chosen[MOST_DIMENSIONS]; /* a bit for each index */
};

static struct array random_array(void)
{
    struct array array = {.dimensions = between(1, MOST_DIMENSIONS)};

    array.order = draw(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    for (int d = 0; d < array.dimensions; d++)
        set(&array.sizes, d, between(1, 12 / array.dimensions));
    return array;
}

/* Visits every cell, in the order of memory. */
static void add_cells(struct type_map *map, const struct type_map *old, const struct array *array)
{
    int cells = 1;

    for (int d = 0; d < array->dimensions; d++)
        cells *= array->sizes.narrow[d];
    for (int cell = 0; cell < cells; cell++) {
        bool chosen = true;

        for (int i = 0, rest = cell; i < array->dimensions; i++) {
            int d = array->order == MPI_ORDER_FORTRAN ? i : array->dimensions - 1 - i;

            chosen &= array->chosen[d] >> (rest % array->sizes.narrow[d]) & 1;
            rest /= array->sizes.narrow[d];
        }
        if (chosen)
            add_copies(map, old, cell * extent_of(old), 1);
    }
    mark(map, 0, cells * extent_of(old));
}

static void make_subarray(struct type_map *map, const struct type_map *old)
{
    struct array array = random_array();
    struct numbers lengths = {0}, starts = {0};

    for (int d = 0; d < array.dimensions; d++) {
        int length = set(&lengths, d, between(1, array.sizes.narrow[d]));
        int start = set(&starts, d, between(0, array.sizes.narrow[d] - length));

        array.chosen[d] = ((1U << length) - 1) << start;
    }
    add_cells(map, old, &array);
    CONSTRUCT(MPI_Type_create_subarray, array.dimensions, ARRAY(array.sizes), ARRAY(lengths),
              ARRAY(starts), array.order, old->handle, &map->handle);
}

static void make_darray(struct type_map *map, const struct type_map *old)
{
    static const int kinds[] = {MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
    struct array array = random_array();
    int how[MOST_DIMENSIONS], arguments[MOST_DIMENSIONS], grid[MOST_DIMENSIONS];
    int processes = 1, process = 0;

    for (int d = 0; d < array.dimensions; d++) {
        how[d] = kinds[draw(3)];
        grid[d] = how[d] == MPI_DISTRIBUTE_NONE ? 1 : between(1, 3);

        int coordinate = between(0, grid[d] - 1), cells = array.sizes.narrow[d];
        int usual = how[d] == MPI_DISTRIBUTE_CYCLIC ? 1 : (cells + grid[d] - 1) / grid[d];
        int length = usual + between(0, 2);

        arguments[d] = length == usual ? MPI_DISTRIBUTE_DFLT_DARG : length;
        for (int index = 0; index < cells; index++)
            array.chosen[d] |= (unsigned)(index / length % grid[d] == coordinate) << index;
        processes *= grid[d];
        process = process * grid[d] + coordinate;
    }
    add_cells(map, old, &array);
    CONSTRUCT(MPI_Type_create_darray, processes, process, array.dimensions, ARRAY(array.sizes), how,
              arguments, grid, array.order, old->handle, &map->handle);
}

struct type_map map_random(int depth)
{
    static void (*const makers[])(struct type_map *, const struct type_map *) = {
        make_contiguous, make_vector,  make_vector,    make_indexed,  make_indexed, make_struct,
        make_struct,     make_resized, make_duplicate, make_subarray, make_darray};

    if (depth == 0)
        return predefined();

    struct type_map old = map_random(depth - 1), map = {0};

    if (old.count > MOST_ENTRIES)
        return old;
    makers[draw(sizeof makers / sizeof *makers)](&map, &old);
    MPI_Type_commit(&map.handle);
    map_free(&old);
    return map;
}

void map_free(struct type_map *map)
{
    MPI_Count unused;
    int combiner = MPI_COMBINER_NAMED;

    if (map->handle != MPI_DATATYPE_NULL)
        MPI_Type_get_envelope_c(map->handle, &unused, &unused, &unused, &unused, &combiner);
    if (combiner != MPI_COMBINER_NAMED)
        MPI_Type_free(&map->handle);
    free(map->entries);
}
