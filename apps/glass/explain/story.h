/* What a collective does, gathered from a play of its script, to be printed (text.c) or drawn
 * (picture.c). */
#pragma once

#include "explain/play.h"

#include <stdio.h>

/* Beyond these, only the totals of each round are kept. */
enum { MOST_RANKS_SHOWN = 128, MOST_MESSAGES_SHOWN = 2048 };

struct round {
    int64_t messages, smallest, largest;
};

struct story {
    struct scenario scenario;
    struct loggp model;
    double seconds;

    int64_t messages, between_hosts;
    double bytes;
    struct round *rounds; /* round 1 is rounds[0] */
    int round_count, round_capacity;

    struct delivery deliveries[MOST_MESSAGES_SHOWN]; /* by round, then by sender */
};

struct story *story_of(const struct script *script, const struct loggp *model);
void story_free(struct story *story);

bool has_every_message(const struct story *story);

/* Such as "bcast of 1 MiB from rank 3, on 11 ranks", and the model's parameters. */
const char *describe_scenario(const struct scenario *scenario);
const char *describe_model(const struct loggp *model);

void story_print(const struct story *story);

/* A table with a row for each algorithm. Its story is NULL if it was too large to record. */
void comparison_begin(const struct scenario *scenario);
void comparison_add(const struct algorithm *algorithm, const struct story *story, bool is_chosen);
void comparison_end(const struct loggp *model);

/* As SVG. The story must have every message. */
void story_draw(const struct story *story, FILE *file);
