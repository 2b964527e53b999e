/* Binding ranks to processors, always within the set that mpiexec itself was given.
 *
 * A bound rank keeps its caches, and never lands on the core of the rank that it is spinning for.
 * The processors are grouped into places (cores, say), and ranks are dealt round the places. The
 * topology is one number per processor from /sys: hwloc takes longer to load than a job to start.
 */
#include "host/binding.h"

#include "support.h"

#include <stdio.h>
#include <stdlib.h>

static cpu_set_t *places;
static int place_count, cpu_count;

/* Processors share a place when their sibling lists start with the same number. */
static int first_sibling(int cpu, enum binding binding)
{
    char path[96];

    if (binding == BIND_HWTHREAD)
        return cpu;
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/%s_siblings_list", cpu,
             binding == BIND_SOCKET ? "core" : "thread");
    int first = read_leading_number(path);
    return first >= 0 && first < cpu ? first : cpu;
}

static void find_places(enum binding binding)
{
    int first_of_place[CPU_SETSIZE] = {0};
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof allowed, &allowed) < 0)
        return;
    cpu_count = CPU_COUNT(&allowed);
    places = allocate_array(cpu_count, sizeof *places);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        int first = first_sibling(cpu, binding);
        int place = 0;
        while (place < place_count && first_of_place[place] != first)
            place++;
        if (place == place_count)
            first_of_place[place_count++] = first;
        CPU_SET(cpu, &places[place]);
    }
}

/* For more ranks than cores: the first hardware thread of every core, then the second, and so on.
 */
static void split_into_threads(void)
{
    cpu_set_t *threads = allocate_array(cpu_count, sizeof *threads);

    for (int count = 0, core = 0; count < cpu_count; core = (core + 1) % place_count)
        for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
            if (CPU_ISSET(cpu, &places[core])) {
                CPU_CLR(cpu, &places[core]);
                CPU_SET(cpu, &threads[count++]);
                break;
            }
    free(places);
    places = threads;
    place_count = cpu_count;
}

/* By default we bind only where it helps. Crowded ranks are better moved about by the kernel, a
 * lone rank has nobody to be kept apart from, and threads need more than one core. */
static bool binding_helps(int rank_count, int usable_cores)
{
    const char *threads = getenv("OMP_NUM_THREADS");

    return rank_count > 1 && rank_count <= usable_cores &&
           !(threads && strtol(threads, NULL, 10) > 1);
}

void binding_plan(enum binding binding, int rank_count, int usable_cores)
{
    if (binding == BIND_AUTO)
        binding = binding_helps(rank_count, usable_cores) ? BIND_CORE : BIND_NONE;
    if (binding != BIND_NONE)
        find_places(binding);
    if (binding == BIND_CORE && place_count > 0 && rank_count > place_count)
        split_into_threads();
}

const cpu_set_t *binding_of(int index)
{
    return place_count ? &places[index % place_count] : NULL;
}
