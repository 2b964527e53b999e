#include "lab/saved.h"

#include "lab/model.h"
#include "lab/text.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <sys/stat.h>

#define FORMAT "glass-lab"

enum {
    VERSION = 1,
    MOST_FILE_BYTES = 32 << 20,
    MOST_SERIES = 64,
    MOST_RESULTS = 10000,
    MOST_BYTES = 1 << 30,
};

static const char *const origin_names[ORIGIN_COUNT] = {"glass", "other", "floor"};

/* Writing */

static json_t *number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *facts_json(const GArray *facts)
{
    json_t *object = json_object();

    for (guint i = 0; i < facts->len; i++) {
        struct fact fact = g_array_index(facts, struct fact, i);

        json_object_set_new(object, fact.name, json_string(fact.value));
    }
    return object;
}

static json_t *model_json(const struct model *model)
{
    return json_pack(
        "{so so so so so so so so so}", "setup", number(model->line.setup), "bandwidth",
        number(model->line.bandwidth), "misfit", number(model->line.misfit), "half_bandwidth_bytes",
        number(model->half_bandwidth_bytes), "crossover_bytes", number(model->crossover_bytes), "L",
        number(model->loggp.latency), "o", number(model->loggp.overhead), "g",
        number(model->loggp.gap), "G", number(model->loggp.gap_per_byte));
}

static json_t *result_json(const struct result *result)
{
    struct estimate estimate = result_estimate(result);
    json_t *samples = json_array();

    for (guint i = 0; i < result->samples->len; i++)
        json_array_append_new(samples, number(g_array_index(result->samples, double, i)));
    return json_pack("{ss ss si sI so so so so}", "test", result->key.test, "algorithm",
                     result->key.algorithm, "ranks", result->key.ranks, "bytes",
                     (json_int_t)result->key.bytes, "median", number(estimate.median), "low",
                     number(estimate.low), "high", number(estimate.high), "samples", samples);
}

static json_t *series_json(const struct run *run, const struct series *series)
{
    struct model model = model_of(series);
    bool has_model = g_str_equal(run->command, "bench") && series->origin != NO_MPI;
    json_t *results = json_array();

    FOR_EACH(struct result, result, series->results)
        json_array_append_new(results, result_json(result));
    return json_pack("{ss ss ss ss sI sI si so* so}", "name", series->name, "origin",
                     origin_names[series->origin], "library", series->library, "emulated_link",
                     series->link, "eager_limit", (json_int_t)series->eager_limit, "window_bytes",
                     (json_int_t)series->window_bytes, "cores", series->cores, "model",
                     has_model ? model_json(&model) : NULL, "results", results);
}

GString *saved_text(const struct run *run)
{
    json_t *warnings = json_array(), *all_series = json_array();

    FOR_EACH(char, warning, run->warnings)
        json_array_append_new(warnings, json_string(warning));
    FOR_EACH(struct series, series, run->series)
        json_array_append_new(all_series, series_json(run, series));

    json_auto_t *root =
        json_pack("{ss si ss so so so so}", "format", FORMAT, "version", VERSION, "command",
                  run->command, "machine", facts_json(run->machine), "settings",
                  facts_json(run->settings), "warnings", warnings, "series", all_series);
    g_autofree char *text = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    return g_string_append_c(g_string_new(text), '\n');
}

/* Reading. `place` says where we are, for the messages. */

static void require(bool holds, const char *place, const char *rule)
{
    if (!holds)
        fail(EXIT_FAILURE, "%s: %s", place, rule);
}

static void unpack(json_t *object, const char *place, const char *layout, ...)
{
    json_error_t problem;
    va_list targets;

    va_start(targets, layout);
    int status = json_vunpack_ex(object, &problem, 0, layout, targets);
    va_end(targets);
    require(status == 0, place, problem.text);
}

static void read_facts(json_t *object, GArray *facts, const char *place)
{
    const char *name;
    json_t *value;

    require(json_is_object(object), place, "\"machine\" and \"settings\" must be objects");
    json_object_foreach(object, name, value) {
        require(json_is_string(value), place, words("\"%s\" must be a string", name));
        note(facts, name, json_string_value(value));
    }
}

static bool is_whole(double value, double least, double most)
{
    return value == floor(value) && value >= least && value <= most;
}

static void read_result(json_t *object, struct series *series, const char *place)
{
    const char *test, *algorithm;
    double ranks, bytes;
    json_t *samples, *sample;
    size_t i;

    unpack(object, place, "{ss ss sF sF so}", "test", &test, "algorithm", &algorithm, "ranks",
           &ranks, "bytes", &bytes, "samples", &samples);
    require(is_whole(ranks, 1, MOST_RANKS_IN_RUN), place, "\"ranks\" must be from 1 to 65536");
    require(is_whole(bytes, 0, MOST_BYTES), place, "\"bytes\" must be from 0 to 1073741824");
    require(json_array_size(samples) > 0, place, "\"samples\" must be a list of numbers");

    struct key key = {words("%s", test), words("%s", algorithm), (int)ranks, (int64_t)bytes};
    require(!series_find(series, key), place, "an earlier result is of the same measurement");
    json_array_foreach(samples, i, sample) {
        double value = json_number_value(sample);

        require(json_is_number(sample) && (value == 0 || (value >= 1e-18 && value <= 1e9)), place,
                "each sample must be 0, or a number from 1e-18 to 1e9");
        series_add_sample(series, key, value);
    }
}

static void read_series(json_t *object, struct run *run, const char *place)
{
    const char *name, *origin_name, *library, *link;
    double eager_limit, window_bytes, cores;
    json_t *results, *result;
    enum origin origin = 0;
    size_t i;

    unpack(object, place, "{ss ss ss ss sF sF sF so}", "name", &name, "origin", &origin_name,
           "library", &library, "emulated_link", &link, "eager_limit", &eager_limit, "window_bytes",
           &window_bytes, "cores", &cores, "results", &results);
    while (origin < ORIGIN_COUNT && !g_str_equal(origin_name, origin_names[origin]))
        origin++;
    require(origin < ORIGIN_COUNT, place, "\"origin\" must be glass, other or floor");
    require(is_whole(eager_limit, -1, MOST_BYTES), place, "\"eager_limit\" must be -1 or a size");
    require(is_whole(window_bytes, 0, MOST_BYTES), place, "\"window_bytes\" must be a size");
    require(is_whole(cores, 0, INT_MAX), place, "\"cores\" must be a whole number");
    require(json_is_array(results) && json_array_size(results) <= MOST_RESULTS, place,
            "\"results\" must be a list of at most 10000");

    struct series *series = series_new(run, name, origin, link);
    series->library = words("%s", library);
    series->eager_limit = (int64_t)eager_limit;
    series->window_bytes = (int64_t)window_bytes;
    series->cores = (int)cores;
    json_array_foreach(results, i, result)
        read_result(result, series, words("%s, result %zu", place, i + 1));
}

static json_t *parse_file(const char *path)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *text = NULL;
    struct stat status;
    json_error_t problem;
    gsize length;

    if (stat(path, &status) != 0)
        fail(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
    require(S_ISREG(status.st_mode), path, "this is not a regular file");
    require(status.st_size <= MOST_FILE_BYTES, path, "a saved run may have at most 32 MiB");
    if (!g_file_get_contents(path, &text, &length, &failure))
        fail(EXIT_FAILURE, "%s", failure->message);

    size_t mark = g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
    json_t *root = json_loadb(text + mark, length - mark, JSON_REJECT_DUPLICATES, &problem);
    if (!root)
        fail(EXIT_FAILURE, "%s:%d: this is not JSON in UTF-8: %s", path, problem.line,
             problem.text);
    return root;
}

struct run *saved_load(const char *path, const char *command)
{
    json_auto_t *root = parse_file(path);
    json_t *version = json_object_get(root, "version");
    json_t *machine, *settings, *warnings, *all_series, *item;
    const char *made_by;
    size_t i;

    require(g_strcmp0(json_string_value(json_object_get(root, "format")), FORMAT) == 0, path,
            "this is not a run that glass saved: it lacks \"format\": \"" FORMAT "\"");
    require(json_is_number(version), path, "\"version\" must be a number");
    if (json_number_value(version) != VERSION)
        fail(EXIT_FAILURE, "%s has version %g of the format, and this glass reads version %d", path,
             json_number_value(version), VERSION);
    unpack(root, path, "{ss so so so so}", "command", &made_by, "machine", &machine, "settings",
           &settings, "warnings", &warnings, "series", &all_series);
    if (!g_str_equal(made_by, command))
        fail(EXIT_FAILURE, "%s is a run of glass %s, not of glass %s", path, made_by, command);

    struct run *run = run_new(command);
    read_facts(machine, run->machine, path);
    read_facts(settings, run->settings, path);
    require(json_is_array(warnings), path, "\"warnings\" must be a list");
    json_array_foreach(warnings, i, item) {
        require(json_is_string(item), path, "each warning must be a string");
        g_ptr_array_add(run->warnings, (char *)words("%s", json_string_value(item)));
    }
    require(json_array_size(all_series) >= 1 && json_array_size(all_series) <= MOST_SERIES, path,
            "\"series\" must be a list of 1 to 64");
    json_array_foreach(all_series, i, item)
        read_series(item, run, words("%s: series %zu", path, i + 1));
    return run;
}

struct loggp saved_loggp(const char *path, const char *name)
{
    const struct run *run = saved_load(path, "bench");
    const char *choices = NULL;

    FOR_EACH(struct series, series, run->series) {
        struct model model = model_of(series);

        if (!model.has_loggp)
            continue;
        if (!name || g_ascii_strcasecmp(name, series->name) == 0)
            return model.loggp;
        choices = choices ? words("%s, %s", choices, series->name) : series->name;
    }
    require(choices != NULL, path,
            "this run has no LogGP parameters; they need the latency and bandwidth tests, and an "
            "eager limit of at least 8 bytes");
    fail(EXIT_FAILURE, "%s has no parameters for %s; choose from %s", path, name, choices);
}
