#pragma once

#include "base/settings.h"
#include "transports/transport.h"

/* A transport that sends through `carrier`, but no faster than the given link would. It opens and
 * closes the carrier, which nothing else may use. */
const struct transport *link_over(const struct transport *carrier, struct link_speed speed);
