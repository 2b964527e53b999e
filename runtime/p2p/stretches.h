/* An index of things that lie in memory, to find those near an address without looking at all.
 *
 * Things whose spans overlap, directly or through others, share a stretch of memory. Stretches
 * never overlap, so an ordinary search tree can hold them. */
#pragma once

#include "base/list.h"
#include "object/datatype/builder.h"

/* Adds a member, and gives the list of its stretch: the member last, and before it all others
 * whose spans may meet its own. The span must not be empty. */
struct link *stretch_join(struct link *member, struct bounds span);
void stretch_leave(struct link *member, struct bounds span);
