#include "transports/rdma/plugin.h"

#include "transports/rdma/device.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>

const struct services *library;
size_t lock_limit;

/* With these two, code that was written for the library works in a plug-in too. */
struct job job;

_Noreturn void job_fail(const char *format, ...)
{
    char message[2048];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    library->fail("%s", message);
}

int plugin_open(const struct services *services, const char *option)
{
    struct rlimit limit;

    library = services;
    job = *services->job;
    getrlimit(RLIMIT_MEMLOCK, &limit);
    lock_limit = limit.rlim_cur;

    int descriptor = device_open(option, channels_open(), &own_card);
    slots_open();
    card_publish();
    return descriptor;
}

void plugin_close(void)
{
    device_close(&slot_memory);
    slots_close();
    channels_close();
    cards_close();
}
