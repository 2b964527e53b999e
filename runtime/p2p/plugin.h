#pragma once

#include "transports/transport.h"

/* Loads the transport of that name, or ends the job saying why it cannot. */
const struct transport *plugin_load(const char *name);
