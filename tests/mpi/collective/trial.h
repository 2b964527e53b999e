/* One random call of a collective, and buffers whose right contents any rank can work out alone.
 *
 * Data is counted in elements, each a pair of unsigned words. Ranks describe the same elements with
 * different datatypes. An array has a twin that holds what it ought to, gaps included. */
#pragma once

#include "../harness.h"

enum form { BLOCKING, NONBLOCKING, PERSISTENT };

struct element {
    unsigned scale,
        shift; /* the map x -> scale * x + shift, so that composing is not commutative */
};

struct shape {
    int first, second, extent; /* in words */
    int per_element;           /* how many of the datatype make one element */
    MPI_Datatype type;
};

struct trial {
    MPI_Comm comm;
    int rank, size; /* in this rank's group */
    int peers;      /* how many ranks the call names: `size`, or the remote group's */
    int me;         /* names this rank's data; that of peer r is first_peer + r */
    int first_peer;
    int root;     /* the argument */
    bool is_root; /* for the rooted collectives */
    bool is_member;
    bool in_place; /* wherever that is allowed */
    bool wide;     /* use the _c form */
    enum form form;
    int count;     /* elements in a rank's whole contribution */
    unsigned salt; /* differs from trial to trial */
};

struct array {
    const struct shape *shape;
    unsigned *base, *expected;
    unsigned *memory; /* holds both */
    int words;
};

/* Runs the check on groups of every size, with every root; and then between two groups. */
void for_each_trial(void (*check)(const struct trial *), bool between_groups_too);

/* The same number on every rank, without disturbing draw(). */
unsigned mix(const struct trial *trial, unsigned a, unsigned b);
struct element element_of(const struct trial *trial, int owner, int index);

/* Shape 0 is plain MPI_UNSIGNED; the others have gaps, odd bounds, or run backwards. */
const struct shape *shape_number(unsigned number);
const struct shape *shape_with(MPI_Datatype type);

struct array array_create(const struct shape *shape, int count);
void array_put(struct array *array, int index, struct element element);
void array_expect(struct array *array, int index, struct element element);
void array_check_and_free(struct array *array);

/* Counts and displacements as the trial's form wants them: ints, or 64 bits wide. */
struct numbers {
    int narrow[64];
    int64_t wide[64];
};

void number_set(struct numbers *numbers, int index, int64_t value);
const void *numbers_for(const struct trial *trial, const struct numbers *numbers);

void finish(const struct trial *trial, MPI_Request *request);

/* Calls the one of a collective's six functions that the trial asks for. */
#define CALL_FORM(trial, Name, name, suffix, request, ...)                                         \
    ((trial)->form == BLOCKING ? MPI_##Name##suffix(__VA_ARGS__)                                   \
     : (trial)->form == NONBLOCKING                                                                \
         ? MPI_I##name##suffix(__VA_ARGS__, request)                                               \
         : MPI_##Name##_init##suffix(__VA_ARGS__, MPI_INFO_NULL, request))

#define CALL(trial, Name, name, ...)                                                               \
    do {                                                                                           \
        MPI_Request request = MPI_REQUEST_NULL;                                                    \
        if ((trial)->wide)                                                                         \
            CALL_FORM(trial, Name, name, _c, &request, __VA_ARGS__, (trial)->comm);                \
        else                                                                                       \
            CALL_FORM(trial, Name, name, , &request, __VA_ARGS__, (trial)->comm);                  \
        finish(trial, &request);                                                                   \
    } while (0)
