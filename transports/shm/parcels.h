/* Parcels: one copy for many readers.
 *
 * A rank that has the same data for several others puts it in a parcel, and its packets then only
 * refer to that. A parcel counts its holders: the rank that took it, and each packet that has not
 * been read. The host has a few. If all are held, the data goes the usual way, so nobody waits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Shared memory of this size, which begins as all zeroes. */
size_t parcels_bytes(int rank_count);
void parcels_open(char *memory, int rank_count);

/* A parcel with one holder, or NULL. */
void *parcel_take(size_t length);

/* These take any address within the parcel. */
bool is_in_parcel(const void *bytes);
void parcel_hold(const void *bytes);
void parcel_release(const void *bytes);
