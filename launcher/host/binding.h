/* Which processors each rank of this host may run on. */
#pragma once

#include "message.h"

#include <sched.h>

void binding_plan(enum binding binding, int rank_count, int usable_cores);

/* The processors of the host's rank number `index`; NULL if it is unbound. */
const cpu_set_t *binding_of(int index);
