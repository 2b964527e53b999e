/* Preloaded, this ends any process that would ask the resolver about a name. */
#include <dlfcn.h>
#include <netdb.h>
#include <stdlib.h>

int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **found)
{
    __typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");

    if (!hints || !(hints->ai_flags & AI_NUMERICHOST))
        abort();
    return real(name, service, hints, found);
}

struct hostent *gethostbyname(const char *name)
{
    (void)name;
    abort();
}
