/* Random datatypes, each with its type map written out in full, as the standard defines it. */
#pragma once

#include "../harness.h"

struct entry {
    MPI_Aint offset;
    int size;
};

struct type_map {
    MPI_Datatype handle; /* committed */
    struct entry *entries;
    int count;
    bool marked; /* it has the markers that MPI_Type_create_resized sets */
    MPI_Aint lower_marker, upper_marker;
};

struct span {
    MPI_Aint low, high;
};

/* A tree of constructors, int and _c forms alike, whose inner handles have all been freed. */
struct type_map map_random(int depth);
void map_free(struct type_map *map);

/* The map of `count` elements. It has no handle. */
struct type_map map_repeat(const struct type_map *map, int count);

int map_size(const struct type_map *map);
struct span map_true_bounds(const struct type_map *map);
struct span map_bounds(const struct type_map *map);
