/* Setting saved runs side by side. */
#pragma once

#include "lab/page.h"
#include "lab/run.h"

/* One run with the series and warnings of all, each labelled with where it came from. */
struct run *runs_merged(const GPtrArray *runs);

/* How each later run differs from the first, for the series that have the same name in both. */
void compare_runs(struct page *page, const GPtrArray *runs);

/* The machine and the settings of each. */
void describe_runs(struct page *page, const GPtrArray *runs);
