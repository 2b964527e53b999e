/* The part of the launcher that starts and serves the ranks of one machine. It decides nothing: it
 * obeys the job's messages, and reports in messages of its own. */
#pragma once

#include "message.h"

/* `to_job` gets the reports. It may call host_receive before it returns. */
void host_open(message_handler *to_job);
void host_receive(const struct message *message);
