/* Files for the tests of MPI-IO, which check their contents without MPI's help. */
#pragma once

#include "../harness.h"

#define EXPECT_SUCCESS(call) EXPECT_EQUAL(call, MPI_SUCCESS)

/* Collective. The name of a new, empty file, good until the next call. */
const char *new_file(void);

/* Collective. Opens a new file that closing will delete. Errors on it are fatal. */
MPI_File open_new(int mode);

/* Collective. All of the newest file, in scratch memory, once every rank has stopped writing. */
void *contents(int64_t expected_bytes);

/* Collective. Gives the newest file these contents, which are rank 0's. */
void fill(const void *bytes, int64_t count);

/* Sets a view in which this rank sees every `size`th int. */
void interleave(MPI_File file);

int count_of(const MPI_Status *status, MPI_Datatype type);
