/* Record, then play; see predict.h. */
#include "explain/predict.h"

#include "explain/play.h"

#include <math.h>
#include <stdlib.h>

double predict_collective(const char *collective, const char *algorithm, int ranks, int64_t bytes,
                          const struct loggp *model)
{
    char *problem = NULL;
    struct scenario scenario = {find_collective(collective, &problem), .ranks = ranks, .hosts = 1,
                                .bytes = bytes};

    if (algorithm && !problem)
        scenario.algorithm = find_algorithm(scenario.collective, algorithm, &problem);
    if (problem || ranks < 1 || ranks > MOST_RANKS || bytes < 0 || bytes > MOST_BYTES ||
        (algorithm && !can_run(scenario.algorithm, &scenario))) {
        free(problem);
        return NAN;
    }

    struct script *script = script_record(&scenario);
    if (!script)
        return NAN;

    double seconds = script_play(script, model, NULL, NULL);
    script_free(script);
    return seconds;
}
