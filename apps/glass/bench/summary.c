/* The figures that sum up each series: measured, fitted, and the machine's floors. */
#include "base/settings.h"
#include "bench/bench.h"
#include "lab/model.h"

#include <math.h>

/* The table has a column for each of these. */
struct column {
    const struct series *series;
    struct model model;
};

struct estimate rate_of(double amount, struct estimate seconds)
{
    return estimate_ratio(exactly(amount), seconds);
}

static struct sheet *sheet_with_columns(const char *heading, const GPtrArray *columns)
{
    struct sheet *sheet = sheet_new(heading);

    FOR_EACH(struct column, column, columns)
        sheet_add(sheet, column->series->label);
    return sheet;
}

/* The largest size at which any of them ran the test, but no larger than `most`. */
static int64_t largest_size(const GPtrArray *columns, const char *test, int64_t most)
{
    int64_t largest = 0;

    FOR_EACH(struct column, column, columns)
        FOR_EACH(struct result, result, column->series->results)
            if (g_str_equal(result->key.test, test) && result->key.bytes <= most)
                largest = MAX(largest, result->key.bytes);
    return largest;
}

static int64_t smallest_size(const GPtrArray *columns, const char *test)
{
    int64_t smallest = INT64_MAX;

    FOR_EACH(struct column, column, columns)
        FOR_EACH(struct result, result, column->series->results)
            if (g_str_equal(result->key.test, test))
                smallest = MIN(smallest, result->key.bytes);
    return smallest;
}

static void add_measured(struct sheet *sheet, const GPtrArray *columns, const char *name,
                         struct key key, enum unit unit)
{
    sheet_row(sheet, key.bytes ? words("%s, %s", name, quantity((double)key.bytes, BYTES)) : name);
    FOR_EACH(struct column, column, columns) {
        struct estimate estimate = result_estimate(series_find(column->series, key));

        if (unit == BYTES_PER_SECOND || unit == PER_SECOND)
            estimate = rate_of(unit == PER_SECOND ? 1 : (double)key.bytes, estimate);
        sheet_add_estimate(sheet, estimate, unit);
    }
    sheet_drop_if_blank(sheet);
}

static struct sheet *measured(const GPtrArray *columns)
{
    const struct {
        const char *name, *test;
        int64_t most_bytes; /* 0 for the smallest size */
        enum unit unit;
    } rows[] = {
        {"latency", "latency", 0, SECONDS},
        {"message rate", "one-way", 0, PER_SECOND},
        {"one-way bandwidth", "one-way", INT64_MAX, BYTES_PER_SECOND},
        {"two-way bandwidth", "two-way", INT64_MAX, BYTES_PER_SECOND},
        {"overlap", "overlap", USUAL_EAGER_LIMIT, SHARE},
        {"exchange of a row", "contiguous", INT64_MAX, SECONDS},
        {"exchange of a column", "strided", INT64_MAX, SECONDS},
    };
    struct sheet *sheet = sheet_with_columns("measured on 2 ranks", columns);

    for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
        int64_t bytes = rows[i].most_bytes ? largest_size(columns, rows[i].test, rows[i].most_bytes)
                                           : smallest_size(columns, rows[i].test);

        add_measured(sheet, columns, rows[i].name, (struct key){rows[i].test, "", 2, bytes},
                     rows[i].unit);
    }
    return sheet;
}

enum figure {
    SETUP,
    BANDWIDTH,
    MISFIT,
    HALF_BANDWIDTH,
    CROSSOVER,
    LATENCY,
    OVERHEAD,
    GAP,
    STREAM_BANDWIDTH,
    LINK_LATENCY,
    LINK_BANDWIDTH,
    FIGURE_COUNT
};

static const char *const figure_names[FIGURE_COUNT] = {
    [SETUP] = "T_setup",
    [BANDWIDTH] = "B",
    [MISFIT] = "error of T_setup + N / B",
    [HALF_BANDWIDTH] = "half-bandwidth size",
    [CROSSOVER] = "rendezvous as good from",
    [LATENCY] = "LogGP L",
    [OVERHEAD] = "LogGP o",
    [GAP] = "LogGP g",
    [STREAM_BANDWIDTH] = "LogGP 1 / G",
    [LINK_LATENCY] = "latency asked of the link",
    [LINK_BANDWIDTH] = "bandwidth asked of the link",
};

static const char *figure_text(const struct column *column, enum figure figure)
{
    const struct model *model = &column->model;
    struct link_speed link;

    if (!*column->series->link || parse_link(column->series->link, &link))
        link = (struct link_speed){NAN, NAN};

    const char *texts[FIGURE_COUNT] = {
        [SETUP] = quantity(model->line.setup, SECONDS),
        [BANDWIDTH] = quantity(model->line.bandwidth, BYTES_PER_SECOND),
        [MISFIT] = quantity(model->line.misfit, SHARE),
        [HALF_BANDWIDTH] = quantity(model->half_bandwidth_bytes, BYTES),
        [CROSSOVER] = isinf(model->crossover_bytes) ? "no size tried"
                                                    : quantity(model->crossover_bytes, BYTES),
        [LATENCY] = quantity(model->loggp.latency, SECONDS),
        [OVERHEAD] = quantity(model->loggp.overhead, SECONDS),
        [GAP] = quantity(model->loggp.gap, SECONDS),
        [STREAM_BANDWIDTH] = quantity(1 / model->loggp.gap_per_byte, BYTES_PER_SECOND),
        [LINK_LATENCY] = quantity(link.latency, SECONDS),
        [LINK_BANDWIDTH] = quantity(link.bytes_per_second, BYTES_PER_SECOND),
    };
    return texts[figure];
}

static struct sheet *fitted(const GPtrArray *columns)
{
    struct sheet *sheet = sheet_with_columns("fitted", columns);

    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        sheet_row(sheet, figure_names[figure]);
        FOR_EACH(struct column, column, columns)
            sheet_add(sheet, figure_text(column, figure));
        sheet_drop_if_blank(sheet);
    }
    return sheet;
}

static struct sheet *floors(const GPtrArray *columns)
{
    struct sheet *sheet = sheet_with_columns("floors, with no MPI", columns);

    add_measured(sheet, columns, "latency",
                 (struct key){"latency", "", 2, smallest_size(columns, "latency")}, SECONDS);
    add_measured(sheet, columns, "bandwidth",
                 (struct key){"one-way", "", 2, largest_size(columns, "one-way", INT64_MAX)},
                 BYTES_PER_SECOND);
    return sheet;
}

void report_summary(struct page *page, const struct run *run)
{
    g_autoptr(GPtrArray) libraries = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) bare = g_ptr_array_new_with_free_func(g_free);

    FOR_EACH(struct series, series, run->series) {
        struct column column = {series, model_of(series)};

        g_ptr_array_add(series->origin == NO_MPI ? bare : libraries,
                        g_memdup2(&column, sizeof column));
    }
    page_section(
        page, "Summary",
        "The floors are what the machine that ran glass does with no MPI: a cache line "
        "passed between two cores, a TCP socket over loopback, and a copy within one core.");
    page_summary(page, measured(libraries));
    page_summary(page, floors(bare));
    page_section(
        page, "Models",
        "A message of N bytes takes about T_setup + N / B, and above the eager limit a handshake "
        "adds T_setup twice more. LogGP looks closer: L is the time on the wire, o the processor's "
        "time at each end, g the gap between short messages in a stream, and G what each further "
        "byte adds.");
    page_summary(page, fitted(libraries));
}
