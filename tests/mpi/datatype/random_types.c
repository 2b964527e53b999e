/* Random trees of constructors, checked against their type maps. Every rank draws the same trees,
 * and fills its memory with bytes of its own. */
#include "type_map.h"

#include <string.h>

enum { MOST_DEPTH = 4, MOST_SPAN = 1 << 18, GUARD = 16, UNTOUCHED = 0xEE };

/* Some elements of a random type. */
struct sample {
    struct type_map element, all;
    int count, bytes;
    MPI_Aint lowest, span; /* of the memory that holds them, with a guard at each end */
    bool overlaps;         /* so it may be sent, but not received */
};

static unsigned char *filled(MPI_Aint bytes, int value)
{
    unsigned char *memory = malloc(bytes + 1);

    EXPECT(memory != NULL);
    return memset(memory, value, bytes + 1);
}

static void *base_of(const struct sample *sample, const unsigned char *memory)
{
    return (void *)((uintptr_t)memory - sample->lowest);
}

static bool names_a_byte_twice(const struct sample *sample)
{
    unsigned char *uses = filled(sample->span, 0);
    bool twice = false;

    for (int i = 0; i < sample->all.count; i++)
        for (int k = 0; k < sample->all.entries[i].size; k++)
            twice |= uses[sample->all.entries[i].offset - sample->lowest + k]++;
    free(uses);
    return twice;
}

static void sample_free(struct sample *sample)
{
    map_free(&sample->element);
    map_free(&sample->all);
}

/* One in eight is long enough to be sent in many pieces. */
static struct sample draw_sample(void)
{
    for (;;) {
        struct sample sample = {.element = map_random(1 + (int)draw(MOST_DEPTH))};

        sample.count = (int)draw(draw(8) ? 4 : 1 + 100000 / (1 + map_size(&sample.element)));
        sample.all = map_repeat(&sample.element, sample.count);
        sample.bytes = map_size(&sample.all);

        struct span data = map_true_bounds(&sample.all);

        sample.lowest = data.low - GUARD;
        sample.span = data.high + GUARD - sample.lowest;
        if (sample.span <= MOST_SPAN) {
            sample.overlaps = names_a_byte_twice(&sample);
            return sample;
        }
        sample_free(&sample);
    }
}

static unsigned char byte_of(int owner, MPI_Aint index)
{
    return (unsigned char)((index * 2654435761U >> 13) + owner);
}

static unsigned char *own_memory(const struct sample *sample)
{
    unsigned char *memory = filled(sample->span, 0);

    for (MPI_Aint i = 0; i < sample->span; i++)
        memory[i] = byte_of(rank, i);
    return memory;
}

/* What `owner` would pack. In external32, each of our primitives has its bytes reversed. */
static unsigned char *packed_by(int owner, const struct sample *sample, bool external)
{
    unsigned char *packed = filled(sample->bytes, UNTOUCHED), *next = packed;

    for (int i = 0; i < sample->all.count; i++) {
        struct entry entry = sample->all.entries[i];

        for (int k = 0; k < entry.size; k++)
            *next++ =
                byte_of(owner, entry.offset - sample->lowest + (external ? entry.size - 1 - k : k));
    }
    return packed;
}

/* The first `entries` came from `owner`, and no other byte has changed. Frees the memory. */
static void expect_arrived(const struct sample *sample, unsigned char *memory, int owner,
                           int entries)
{
    unsigned char *expected = filled(sample->span, UNTOUCHED);

    for (int i = 0; i < entries; i++)
        for (int k = 0; k < sample->all.entries[i].size; k++) {
            MPI_Aint index = sample->all.entries[i].offset - sample->lowest + k;

            expected[index] = byte_of(owner, index);
        }
    EXPECT(memcmp(memory, expected, sample->span) == 0);
    free(expected);
    free(memory);
}

static void for_samples(int count, void (*check)(const struct sample *sample))
{
    int receivable = 0;

    for (int i = 0; i < count; i++) {
        struct sample sample = draw_sample();

        receivable += !sample.overlaps && sample.bytes > 0;
        check(&sample);
        sample_free(&sample);
    }
    EXPECT(receivable > count / 5);
}

static void sizes_and_bounds(void)
{
    for (int i = 0; i < 3000; i++) {
        struct type_map map = map_random(1 + (int)draw(MOST_DEPTH));
        struct span bounds = map_bounds(&map), data = map_true_bounds(&map);
        MPI_Aint lb, extent;
        int bytes;

        MPI_Type_size(map.handle, &bytes);
        EXPECT_EQUAL(bytes, map_size(&map));
        MPI_Type_get_extent(map.handle, &lb, &extent);
        EXPECT_EQUAL(lb, bounds.low);
        EXPECT_EQUAL(lb + extent, bounds.high);
        MPI_Type_get_true_extent(map.handle, &lb, &extent);
        EXPECT_EQUAL(lb, data.low);
        EXPECT_EQUAL(lb + extent, data.high);
        map_free(&map);
    }
}

static void check_packing(const struct sample *sample)
{
    MPI_Datatype type = sample->element.handle;
    bool external = draw(3) == 0;
    unsigned char *memory = own_memory(sample), *packed = filled(sample->bytes, UNTOUCHED);
    unsigned char *expected = packed_by(rank, sample, external);
    void *base = base_of(sample, memory);
    MPI_Count position = 0;

    if (external)
        MPI_Pack_external_c("external32", base, sample->count, type, packed, sample->bytes,
                            &position);
    else
        MPI_Pack_c(base, sample->count, type, packed, sample->bytes, &position, MPI_COMM_SELF);
    EXPECT_EQUAL(position, sample->bytes);
    EXPECT(memcmp(packed, expected, sample->bytes + 1) == 0);

    int count = sample->overlaps ? 0 : sample->count;

    memset(memory, UNTOUCHED, sample->span);
    position = 0;
    if (external)
        MPI_Unpack_external_c("external32", packed, sample->bytes, &position, base, count, type);
    else
        MPI_Unpack_c(packed, sample->bytes, &position, base, count, type, MPI_COMM_SELF);
    expect_arrived(sample, memory, rank, count ? sample->all.count : 0);
    free(packed);
    free(expected);
}

static void packing(void)
{
    for_samples(600, check_packing);
}

static int left(void)
{
    return (rank + size - 1) % size;
}

static MPI_Status pass_right(const void *sent, int sent_count, MPI_Datatype sent_type, void *into,
                             int count, MPI_Datatype type)
{
    MPI_Status status;

    MPI_Sendrecv(sent, sent_count, sent_type, (rank + 1) % size, 0, into, count, type, left(), 0,
                 MPI_COMM_WORLD, &status);
    return status;
}

static void check_sending(const struct sample *sample)
{
    MPI_Datatype type = sample->element.handle;
    unsigned char *memory = own_memory(sample), *packed = filled(sample->bytes, UNTOUCHED);
    unsigned char *expected = packed_by(left(), sample, false);

    pass_right(base_of(sample, memory), sample->count, type, packed, sample->bytes, MPI_PACKED);
    EXPECT(memcmp(packed, expected, sample->bytes + 1) == 0);
    if (!sample->overlaps) {
        unsigned char *into = filled(sample->span, UNTOUCHED);

        pass_right(base_of(sample, memory), sample->count, type, base_of(sample, into),
                   sample->count, type);
        expect_arrived(sample, into, left(), sample->all.count);
    }
    free(memory);
    free(packed);
    free(expected);
}

static void sending(void)
{
    for_samples(200, check_sending);
}

static void check_partial_receive(const struct sample *sample)
{
    if (sample->overlaps || sample->bytes == 0)
        return;

    MPI_Datatype type = sample->element.handle;
    struct type_map sent = {.entries = sample->all.entries,
                            .count = (int)draw(sample->all.count + 1)};
    unsigned char *packed = packed_by(rank, sample, false), *into = filled(sample->span, UNTOUCHED);
    MPI_Status status =
        pass_right(packed, map_size(&sent), MPI_PACKED, base_of(sample, into), sample->count, type);
    int per_element = sample->element.count, count;

    expect_arrived(sample, into, left(), sent.count);
    MPI_Get_elements(&status, type, &count);
    EXPECT_EQUAL(count, sent.count);
    MPI_Get_count(&status, type, &count);
    EXPECT_EQUAL(count, sent.count % per_element ? MPI_UNDEFINED : sent.count / per_element);

    status = (MPI_Status){0};
    MPI_Status_set_elements(&status, type, sent.count);
    MPI_Get_count(&status, MPI_BYTE, &count);
    EXPECT_EQUAL(count, map_size(&sent));
    free(packed);
}

static void partial_receives(void)
{
    for_samples(300, check_partial_receive);
}

const struct test tests[] = {
    TEST(sizes_and_bounds), TEST(packing), TEST(sending), TEST(partial_receives), {0}};
