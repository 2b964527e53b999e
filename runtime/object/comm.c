#include "object/comm.h"

struct comm comm_world, comm_self;
