#pragma once

/* How many cores this process can keep busy: its affinity mask, cut down by any cgroup quota. */
int cores_usable(void);
