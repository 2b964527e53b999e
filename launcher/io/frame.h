/* A message as bytes, between mpiexec and an agent: a header, the data, and a newline. The newline
 * flushes relays that hold back unfinished lines, as srun does, and shows that we are still in
 * step. Numbers are in the machine's own byte order, which the agent's greeting has settled. */
#pragma once

#include "io/bytes.h"
#include "message.h"

enum { MAX_FRAME_DATA = 32 << 20 };

/* The line that an agent prints first: these words, its wire version and its byte order. */
#define GREETING_WORDS "glass-agent"
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define OWN_BYTE_ORDER "big-endian"
#else
#define OWN_BYTE_ORDER "little-endian"
#endif

void frame_append(struct bytes *bytes, const struct message *message);

enum frame_result { FRAME_TAKEN, FRAME_INCOMPLETE, FRAME_INVALID };

/* Drops the first frame from `bytes`. The message points into them until their next append. */
enum frame_result frame_take(struct bytes *bytes, struct message *message);
