/* Copying into another rank's pool, by whichever of two kinds of store is faster just now.
 *
 * The lines of a pool were last read by its owner, so they are in that core's cache. An ordinary
 * store must first take each line back. That is cheap between cores that share a cache, and then
 * the reader finds the data close by. Between cores that do not, it is the largest cost of a
 * message, and streaming stores, which go straight to memory, take less than half as long.
 *
 * Nothing tells a process which case it is in: a virtual machine hides it, and moves its cores
 * about. So from time to time a writer tries both. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* One for each pool that a rank writes into. It starts as zero. */
struct copier {
    uint32_t copied;                                      /* bytes since the last trial began */
    uint32_t ordinary_nanoseconds, streaming_nanoseconds; /* for one lap each, in that trial */
};

/* `to` is the start of a cache line. A later release store orders the copy, as it would a memcpy.
 */
void copier_copy(struct copier *copier, char *to, const char *from, size_t length);
