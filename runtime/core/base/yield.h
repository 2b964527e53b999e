/* Yielding the core, and learning whether that pays.
 *
 * A yield is the cheapest way to let another rank run, if that rank soon yields too. But a busy
 * program keeps the core for milliseconds, where a sleeper would be woken at once. So after slow
 * yields a thread should sleep instead for a while, and for longer each time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void yield_core(void);
bool yielding_pays(void);

/* How yield_core learns. `used` is the thread's processor time. */
void yield_was_quick(void);
void yield_was_slow(int64_t now, int64_t used);
