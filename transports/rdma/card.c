#include "transports/rdma/card.h"

#include "base/memory.h"
#include "transports/rdma/plugin.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

_Static_assert(2 * sizeof(struct card) < JOB_VALUE_MAX, "a card travels in hexadecimal");

struct card own_card;

static struct card *cards; /* by world rank; of version 0 until we have it */

void card_publish(void)
{
    char text[JOB_VALUE_MAX];

    if (getrandom(own_card.token, sizeof own_card.token, 0) != sizeof own_card.token)
        job_fail("%s: cannot get random bytes for a token: %m", own_card.network);
    own_card.version = WIRE_VERSION;
    own_card.is_big_endian = BYTE_ORDER == BIG_ENDIAN;
    gethostname(own_card.host, sizeof own_card.host - 1);
    for (size_t i = 0; i < sizeof own_card; i++)
        snprintf(text + 2 * i, 3, "%02x", ((const uint8_t *)&own_card)[i]);
    library->publish("rdma", text);
    library->fence();
    cards = allocate_array(job.size, sizeof *cards);
}

void cards_close(void)
{
    free(cards);
}

static struct card look_up(int peer)
{
    char text[JOB_VALUE_MAX] = "";
    struct card card;

    library->lookup(peer, "rdma", text);
    for (size_t i = 0; i < sizeof card; i++)
        ((uint8_t *)&card)[i] = strtoul((char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);

    if (card.version != own_card.version || card.is_big_endian != own_card.is_big_endian)
        job_fail("%s: host %.64s has another %s than this one", own_card.network, card.host,
                 card.version != own_card.version ? "version of Glass's wire protocol"
                                                  : "byte order");
    if (strncmp(card.network, own_card.network, sizeof card.network) != 0)
        job_fail("this rank uses %s, but rank %d on host %.64s uses %.31s", own_card.network, peer,
                 card.host, card.network);
    return card;
}

const struct card *card_of(int peer)
{
    if (cards[peer].version == 0)
        cards[peer] = look_up(peer);
    return &cards[peer];
}

void card_keep(int peer, const void *card)
{
    memcpy(&cards[peer], card, sizeof *cards);
}
