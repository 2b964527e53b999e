/* What a rank tells all the others, through the launcher, before any of them sends. */
#pragma once

#include <stdint.h>

enum { CARD_TOKEN_BYTES = 16 };

/* Only bytes, so that any version on any machine can read it and refuse its owner by name. */
struct card {
    uint8_t token[CARD_TOKEN_BYTES]; /* the owner's secret, which every message to it must carry */
    uint8_t version;
    uint8_t is_big_endian;
    char host[65];
    char network[32]; /* ranks can talk only if this is the same */
    uint8_t address[128];
};

extern struct card own_card;

/* Completes own_card, once the device has set its network and address, and hands it in. */
void card_publish(void);
void cards_close(void);

/* Asks the launcher, unless we have the card. Ends the job if we cannot talk to that peer. */
const struct card *card_of(int peer);

/* For a card that its owner has sent us, and who has therefore accepted ours. */
void card_keep(int peer, const void *card);
