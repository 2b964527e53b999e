/* The one computation behind diffusion, smoothing and Jacobi iteration: each inner cell becomes
 *
 *     own_weight * itself + neighbour_weight * (the sum of its 2, 4 or 6 neighbours)
 *
 * and then the ranks exchange halos. A cell's new value comes from the same operations in the same
 * order whichever rank computes it, so the result is the same to the last bit on any number of
 * ranks. That needs -ffp-contract=off: a compiler may otherwise fuse a multiply and an add, with
 * one rounding less, in some copies of the loop and not in others. */
#ifndef STENCIL_H
#define STENCIL_H

#include "halo.h"

struct weights {
    double own, neighbour;
};

/* A step reads one array and writes the other, and then they change roles. */
struct stencil {
    const struct grid *grid;
    struct weights weights;
    struct field arrays[2];
    struct halo halos[2];
    int current;
};

/* Takes over `start`, which is this rank's part with its halo filled in. */
void stencil_create(struct stencil *stencil, const struct grid *grid, struct field start,
                    struct weights weights, enum halo_mode mode);
void stencil_free(struct stencil *stencil);

/* Collective. Refuses a grid that leaves no room for the two arrays, and for `whole_fields` copies
 * of the whole field on the root. */
void stencil_check_memory(const struct grid *grid, int whole_fields);

/* Collective. */
void stencil_step(struct stencil *stencil);

const struct field *stencil_field(const struct stencil *stencil);

/* The largest change that the last step made to one of this rank's cells. */
double stencil_largest_change(const struct stencil *stencil);

/* Takes `steps` steps from the whole field `start` on this process alone, prints how far `result`
 * is from that, and returns the difference. Takes over `start`. */
double stencil_verify(struct field start, struct weights weights, long steps,
                      const struct field *result);

#endif
