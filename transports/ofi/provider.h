/* Choosing one of libfabric's providers, and one of its interfaces. */
#pragma once

#include <rdma/fabric.h>

struct provider {
    struct fi_info *info; /* its rules and limits */
    struct fid_fabric *fabric;
    struct fid_domain *domain;
};

/* The one of that name, or with NULL the first that works. Ends the job if there is none. */
struct provider provider_open(const char *name);
void provider_close(struct provider *provider);
