#include "object/datatype/signature.h"

#include "base/memory.h"
#include "object/datatype/datatype.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Hashes are computed modulo 2^64, at an arbitrary point X. Since X is 5 modulo 8, its powers go as
 * long as any can before they repeat. */
static const uint64_t X = UINT64_C(0x13c6ef372fe94f85);

struct tally tally_of_primitive(int number, int64_t bytes, int64_t external_bytes)
{
    return (struct tally){bytes, 1, external_bytes, number, X};
}

struct tally tally_join(struct tally first, struct tally second)
{
    return (struct tally){.bytes = first.bytes + second.bytes,
                          .elements = first.elements + second.elements,
                          .external_bytes = first.external_bytes + second.external_bytes,
                          .hash = first.hash * second.scale + second.hash,
                          .scale = first.scale * second.scale};
}

/* By repeated squaring, as one raises a number to a power. */
struct tally tally_repeat(struct tally tally, int64_t count)
{
    struct tally result = count % 2 ? tally : EMPTY_TALLY;

    while ((count /= 2) > 0) {
        tally = tally_join(tally, tally);
        if (count % 2)
            result = tally_join(result, tally);
    }
    return result;
}

static int64_t measured(const struct tally *tally, enum measure measure)
{
    return measure == IN_BYTES      ? tally->bytes
           : measure == IN_ELEMENTS ? tally->elements
                                    : tally->external_bytes;
}

/* The last member that begins within `length`. */
static const struct member *find_member(const struct signature *unit, enum measure measure,
                                        int64_t length)
{
    const struct member *first = unit->members;

    for (int64_t count = unit->member_count; count > 1; count -= count / 2)
        if (measured(&first[count / 2].before, measure) <= length)
            first += count / 2;
    return first;
}

struct prefix signature_prefix(const struct datatype *type, enum measure measure, int64_t length)
{
    struct prefix prefix = {EMPTY_TALLY, type->signature.unit, INT64_MAX};

    while (prefix.next) {
        const struct signature *unit = &prefix.next->signature;
        int64_t copies =
            (length - measured(&prefix.tally, measure)) / measured(&unit->tally, measure);

        prefix.tally = tally_join(prefix.tally, tally_repeat(unit->tally, copies));
        prefix.next_count -= copies;
        if (!unit->members)
            break;

        const struct member *member =
            find_member(unit, measure, length - measured(&prefix.tally, measure));

        prefix =
            (struct prefix){tally_join(prefix.tally, member->before), member->unit, member->count};
    }
    return prefix;
}

uint64_t signature_hash(const struct datatype *type, int64_t bytes)
{
    return signature_prefix(type, IN_BYTES, bytes).tally.hash;
}

const struct datatype *signature_type_at(const struct datatype *type, int64_t position)
{
    return signature_prefix(type, IN_BYTES, position).next;
}

struct text {
    char *start;
    int length, capacity; /* the length is what was wanted, and may exceed the capacity */
};

static bool has_room(const struct text *text)
{
    return text->length < text->capacity;
}

static void append(struct text *text, const char *words)
{
    if (has_room(text))
        text->length +=
            snprintf(text->start + text->length, text->capacity - text->length, "%s", words);
}

static void describe_copies(struct text *text, const struct datatype *unit, int64_t bytes,
                            bool count_one);

/* Each level of recursion writes something first, so the text's capacity bounds the depth. */
static void describe_members(struct text *text, const struct signature *unit, int64_t bytes)
{
    append(text, "{");
    for (int64_t i = 0; i < unit->member_count && has_room(text); i++) {
        const struct member *member = &unit->members[i];
        int64_t left = bytes - member->before.bytes;

        if (left <= 0)
            break;
        append(text, i > 0 ? ", " : "");
        describe_copies(text, member->unit, smaller(left, member->count * member->unit->size),
                        false);
    }
    append(text, "}");
}

static void describe_copies(struct text *text, const struct datatype *unit, int64_t bytes,
                            bool count_one)
{
    int64_t copies = bytes / unit->size, rest = bytes % unit->size;
    char times[32];

    snprintf(times, sizeof times, "%" PRId64 " x ", copies);
    if (!unit->signature.members) {
        append(text, copies != 1 || count_one ? times : "");
        append(text, unit->standard_name);
        return;
    }
    if (copies > 0) {
        append(text, copies != 1 || count_one ? times : "");
        describe_members(text, &unit->signature, unit->size);
        append(text, rest > 0 ? ", " : "");
    }
    if (rest > 0)
        describe_members(text, &unit->signature, rest);
}

void signature_describe(const struct datatype *type, int64_t bytes, char *text, int capacity)
{
    struct text so_far = {text, 0, capacity};

    if (bytes == 0 || type->size == 0)
        append(&so_far, "nothing");
    else
        describe_copies(&so_far, type->signature.unit, bytes, true);
    if (!has_room(&so_far))
        memcpy(text + capacity - sizeof "...", "...", sizeof "...");
}
