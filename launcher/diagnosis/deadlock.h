/* Deciding that a job is deadlocked. This is logic alone, with no I/O. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What a rank says when it has slept for a while. */
struct sleep_report {
    long wave; /* the latest that it had heard of */
    uint64_t sent, handled;
    bool in_finalize;
};

struct detector {
    int size;
    struct sleep_report *latest; /* by rank */
    bool *has_reported;
    long wave;
    bool wave_is_open;
};

enum verdict { VERDICT_NONE, VERDICT_START_WAVE, VERDICT_DEADLOCK };

struct detector detector_create(int size);

/* After VERDICT_START_WAVE, tell every rank the new detector->wave. */
enum verdict detector_add(struct detector *detector, int rank, struct sleep_report report);
