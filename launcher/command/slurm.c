/* Reading a Slurm allocation. Slurm's own scontrol expands its node lists ("node[01-12]"). */
#include "command/slurm.h"

#include "message.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

bool in_slurm_allocation(void)
{
    return getenv("SLURM_JOB_ID") && getenv("SLURM_JOB_NODELIST");
}

bool slurm_parse_counts(struct host_list *list, const char *text)
{
    int filled = 0;
    char *end;

    do {
        long slots = strtol(text, &end, 10);
        long repeats = 1;

        if (starts_with(end, "(x")) {
            repeats = strtol(end + 2, &end, 10);
            if (*end++ != ')')
                return false;
        }
        if (slots < 1 || slots > MAX_RANKS || repeats < 1 || repeats > list->count - filled)
            return false;
        while (repeats--)
            list->entries[filled++].slots = (int)slots;
        text = end + 1;
    } while (*end == ',');
    return !*end && filled == list->count;
}

void slurm_read_hosts(struct host_list *list)
{
    FILE *names = popen("scontrol show hostnames", "re"); /* it reads SLURM_JOB_NODELIST itself */
    const char *counts = getenv("SLURM_TASKS_PER_NODE") ?: getenv("SLURM_JOB_CPUS_PER_NODE");
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = names ? getdelim(&text, &capacity, '\0', names) : -1;
    int line;

    if (names)
        pclose(names);
    if (length <= 0 || host_list_parse(list, text, length, &line))
        die(STATUS_FAILED, "`scontrol show hostnames` did not list the Slurm allocation %s",
            getenv("SLURM_JOB_NODELIST"));
    free(text);
    if (counts && !slurm_parse_counts(list, counts))
        die(STATUS_FAILED, "Slurm's task counts '%s' do not fit its %d nodes", counts, list->count);
}
