/* What the user asked `glass explain`. */
#pragma once

#include "explain/predict.h"
#include "explain/script.h"

struct question {
    struct scenario scenario;
    struct loggp model;
    bool compares;       /* all the collective's algorithms */
    const char *picture; /* the file to draw in, or NULL */
};

/* After --help or a mistake, it ends the program. */
struct question question_from(int argc, char **argv);
