/* The findings about a buffer's own memory, and their words. home.c has the evidence. */
#include "inspect/check/wrong_buffers.h"

#include "base/job.h"
#include "base/memory.h"
#include "base/speed.h"
#include "inspect/check/home.h"
#include "inspect/check/mistake.h"
#include "inspect/check/overlap.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_RUNS_PROBED = 64, REMEMBERED = 1 << 10 };

struct use {
    struct site site;
    struct buffer buffer;
    bool is_written;
};

struct wrong_type {
    struct use use;
    struct home home;
};

/* The job is ending, so no text here is freed. */
static const char *name_of(const struct shape *shape)
{
    if (shape->name)
        return shape->name;
    return format_text(shape->kind == SHAPE_POINTER ? "%s *" : "%s[]", name_of(shape->element));
}

static const char *with_article(const char *noun)
{
    return format_text("%s %s", strchr("aeiou", *noun) ? "an" : "a", noun);
}

/* Such as: `total` (double, declared at sum.c:12) */
static const char *introduce(const struct variable *variable)
{
    const struct shape *shape = variable->shape;
    const char *type = name_of(shape);

    if (!shape->name && shape->kind == SHAPE_ARRAY && shape->element->size > 0)
        type = format_text("%" PRId64 " x %s", variable->size / shape->element->size,
                           name_of(shape->element));
    return format_text("`%s` (%s, declared at %s:%d)", variable->name, type,
                       variable->file ? basename(variable->file) : "?", variable->line);
}

/* Of a block that `new` or MPI_Alloc_mem got, the caller is not the program. */
static bool is_program(const void *caller)
{
    struct image image;

    return !is_in_this_library((uintptr_t)caller) && image_at((uintptr_t)caller, &image) &&
           !strstr(image.path, "/libc.") && !strstr(image.path, "c++.so");
}

void name_buffer(struct site site, struct buffer data, bool is_written)
{
    char description[96];

    signature_describe(data.type, buffer_size(data), description, sizeof description);
    mistake_party(job.rank, site, " %s %s at %p", is_written ? "writes" : "reads", description,
                  (void *)buffer_start(data));
}

static void name_use(const struct use *use, const struct home *home)
{
    name_buffer(use->site, use->buffer, use->is_written);
    if (home->kind == HOME_HEAP && is_program(home->allocator))
        mistake_party(job.rank, (struct site){"allocated", home->allocator},
                      " a block of %" PRId64 " bytes", home->size);
}

static const char *whereabouts(const struct home *home)
{
    if (home->kind == HOME_VARIABLE)
        return introduce(&home->variable);
    return home->variable.name
               ? format_text("the block that %s points to", introduce(&home->variable))
               : "a block on the heap";
}

static _Noreturn void report_misfit(const struct use *use, const struct home *home)
{
    const struct misfit *misfit = &home->misfit;
    const char *primitive = misfit->primitive->standard_name, *advice;
    const char *member = misfit->field ? format_text("its member `%s`", misfit->field) : NULL;

    if (misfit->found->kind == SHAPE_POINTER && misfit->manager) {
        mistake_begin("a buffer is a C++ object that is not trivially copyable");
        advice = format_text("The bytes of %s are pointers to its contents. Pass the contents, as "
                             "data() gives them.",
                             with_article(misfit->manager->name));
    } else if (misfit->found->kind == SHAPE_POINTER) {
        mistake_begin("a buffer is the address of a pointer, not of the data");
        advice = member ? format_text("MPI does not follow a pointer, such as %s. Send what it "
                                      "points to by itself.",
                                      member)
                 : home->kind == HOME_VARIABLE && !misfit->in_array
                     ? "Pass the pointer itself, without the &."
                     : "It is a table of pointers. Keep all the rows in one block, and pass that.";
    } else if (misfit->is_askew) {
        mistake_begin("a buffer's C type is not its datatype: %s was given a part of %s", primitive,
                      with_article(misfit->found->name));
        advice = format_text("The datatype does not begin where %s does. Take displacements from "
                             "offsetof, and the extent from sizeof.",
                             member ? member : "an element");
    } else {
        mistake_begin("a buffer's C type is not its datatype: %s was given %s", primitive,
                      with_article(misfit->found->name));
        advice = format_text("MPI does not convert: the datatype must name the type of %s.",
                             member ? member : "the data");
    }
    name_use(use, home);
    mistake_end(format_text("The buffer is %s. %s", whereabouts(home), advice));
}

static const char *advice_on_length(struct buffer buffer, const struct home *home, int64_t room)
{
    if (!datatype_is_predefined(buffer.type))
        return "A count is in elements of the whole datatype, each as long as its extent.";
    if (home->kind == HOME_HEAP && !home->variable.name && buffer_size(buffer) % room == 0)
        return "A count is in elements, not bytes; and rows that were allocated one by one do not "
               "lie together.";
    return "A count is in elements, not bytes.";
}

static _Noreturn void report_overrun(const struct use *use, const struct home *home)
{
    struct bounds span = buffer_span(use->buffer);
    int64_t offset = span.low - home->start;
    const char *from = offset == 0  ? ""
                       : offset > 0 ? format_text(" from byte %" PRId64, offset)
                                    : format_text(" from %" PRId64 " before the start", -offset);

    mistake_begin("a buffer is shorter than its count and datatype say");
    name_use(use, home);
    mistake_end(format_text("The call names %" PRId64 " bytes%s of %s, which has %" PRId64 ". %s",
                            span.high - span.low, from, whereabouts(home), home->size,
                            advice_on_length(use->buffer, home, home->size - offset)));
}

/* The gaps between a buffer's runs need not be mapped. */
static bool is_all_mapped(struct buffer buffer)
{
    struct bounds span = buffer_span(buffer);
    bool mapped = is_mapped(span.low, span.low + 1) && is_mapped(span.high - 1, span.high);
    int probed = 0;
    struct walk walk;
    struct runs runs;

    walk_begin(&walk, buffer.type, 0, buffer_size(buffer));
    while (mapped && probed < MOST_RUNS_PROBED && walk_next(&walk, &runs))
        for (int64_t i = 0; mapped && i < runs.count && probed++ < MOST_RUNS_PROBED; i++) {
            uintptr_t start = (uintptr_t)buffer.base + runs.offset + i * runs.stride;

            mapped = is_mapped(start, start + runs.length);
        }
    walk_end(&walk);
    return mapped;
}

static _Noreturn void report_unmapped(const struct use *use, const struct home *home)
{
    struct bounds span = buffer_span(use->buffer);

    mistake_begin("a buffer names memory that is not mapped");
    name_use(use, home);
    mistake_end(format_text(
        "The call names addresses from %#" PRIx64 " to %#" PRIx64 ". %s", span.low, span.high,
        home->kind != HOME_UNKNOWN
            ? format_text("The buffer begins in %s. Are the datatype's displacements right?",
                          whereabouts(home))
        : is_mapped(first_byte_of(use->buffer), first_byte_of(use->buffer) + 1)
            ? "Is the buffer as long as its count and datatype say?"
            : "Was the pointer set, and is its memory still allocated?"));
}

/* A loop makes the same call on the same memory again and again, and one look is enough. */
static bool is_news(const struct use *use, const struct heap_block *block)
{
    static uint64_t seen[REMEMBERED];
    const struct datatype *type = use->buffer.type;
    uint64_t facts[] = {(uintptr_t)this_call.site.caller,
                        (uintptr_t)__builtin_frame_address(0),
                        (uintptr_t)use->buffer.base,
                        use->buffer.count,
                        (uintptr_t)type,
                        type->signature.tally.hash,
                        type->extent,
                        type->true_lb,
                        type->true_extent,
                        block->start,
                        block->size};
    uint64_t key = 0;

    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        key = ((key << 23 | key >> 41) ^ facts[i]) * 0x9e3779b97f4a7c15;

    uint64_t *slot = &seen[(key >> 32) % REMEMBERED];
    bool is_new = *slot != key;
    *slot = key;
    return is_new;
}

SLOW_PATH struct wrong_type *examine_but_for_type(struct site site, struct buffer buffer,
                                                  bool is_written)
{
    if (buffer_size(buffer) == 0)
        return NULL;

    struct use use = {site, buffer, is_written};
    struct heap_block block = {0};
    bool is_on_heap =
        !frames_may_hold(first_byte_of(buffer)) && heap_find(first_byte_of(buffer), &block);
    if (!is_news(&use, &block))
        return NULL;

    struct home home = find_home(buffer, is_on_heap ? &block : NULL);
    struct bounds span = buffer_span(buffer);
    if (home.is_overrun && home.misfit.primitive) /* the likelier cause */
        report_misfit(&use, &home);
    if (home.is_overrun)
        report_overrun(&use, &home);
    if ((span.low < home.start || span.high > home.start + home.size) && !is_all_mapped(buffer))
        report_unmapped(&use, &home);
    return home.misfit.primitive
               ? duplicate(&(struct wrong_type){use, home}, 1, sizeof(struct wrong_type))
               : NULL;
}

void report_wrong_type(const struct wrong_type *wrong)
{
    if (wrong)
        report_misfit(&wrong->use, &wrong->home);
}

const char *mention_wrong_type(const struct wrong_type *wrong)
{
    return wrong ? format_text(
                       " The receive's datatype does not suit its buffer either, which is %s.",
                       whereabouts(&wrong->home))
                 : "";
}

SLOW_PATH void examine_buffer(struct site site, struct buffer buffer, bool is_written)
{
    report_wrong_type(examine_but_for_type(site, buffer, is_written));
}
