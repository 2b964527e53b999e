/* A rank can see its own near misses. What takes several accounts is here: a cycle of waiting, a
 * peer that has finished, and ranks in different collectives. */
#include "diagnosis/causes.h"

#include "base/settings.h"
#include "diagnosis/account.h"
#include "diagnosis/places.h"
#include "diagnosis/table.h"
#include "job/observer.h"
#include "job/output.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_OF_A_KIND = 4, LONGEST_CYCLE_SHOWN = 8 };

static int blocker_count(int rank)
{
    return accounts[rank].waits_for.count + accounts[rank].sends_to.count;
}

static int blocker_at(int rank, int index)
{
    const struct account *account = &accounts[rank];

    return index < account->waits_for.count
               ? rank_at(&account->waits_for, index)
               : rank_at(&account->sends_to, index - account->waits_for.count);
}

/* Depth-first search. It leaves the cycle in `path`, from the index that it gives, to *length. */
static int find_cycle(int rank, int path[], int *length, bool visited[])
{
    for (int i = 0; visited[rank] && i < *length; i++)
        if (path[i] == rank)
            return i;
    if (visited[rank])
        return -1;
    visited[rank] = true;
    path[(*length)++] = rank;
    for (int i = 0; i < blocker_count(rank); i++) {
        int start = blocker_at(rank, i) == NO_RANK
                        ? -1
                        : find_cycle(blocker_at(rank, i), path, length, visited);
        if (start >= 0)
            return start;
    }
    --*length;
    return -1;
}

static void describe_cycle(const int cycle[], int length)
{
    FILE *out = output_messages();
    bool all_send = true, all_receive = true;

    fputs("The cycle, each waiting for the next: rank ", out);
    for (int i = 0; i < length; i++) {
        const struct account *account = &accounts[cycle[i]];
        if (i < LONGEST_CYCLE_SHOWN - 1 || i == length - 1)
            fprintf(out, "%d -> ", cycle[i]);
        else if (i == LONGEST_CYCLE_SHOWN - 1)
            fputs("... -> ", out);
        all_send &= !account->collective && account->waits_for.count == 0;
        all_receive &=
            !account->collective && account->sends_to.count == 0 && account->near_misses.count == 0;
    }
    fprintf(out, "%d.\n", cycle[0]);
    if (all_send || all_receive)
        fprintf(out, "Each %s. Try MPI_Sendrecv, or post MPI_Irecv first.\n",
                all_send ? "sends before it receives" : "receives before it sends");
}

static void print_cycle(void)
{
    int *path = allocate_array(job_size(), sizeof *path), length = 0, start = -1;
    bool *visited = allocate_array(job_size(), sizeof *visited);

    for (int rank = 0; rank < job_size() && start < 0; rank++)
        start = find_cycle(rank, path, &length, visited);
    if (start >= 0 && length - start == 1)
        fprintf(output_messages(), "rank %d waits for itself.\n", path[start]);
    else if (start >= 0)
        describe_cycle(path + start, length - start);
    free(path);
    free(visited);
}

static bool print_finished_peers(void)
{
    int printed = 0;

    for (int rank = 0; rank < job_size() && printed < MOST_OF_A_KIND; rank++) {
        for (int i = 0; i < blocker_count(rank); i++) {
            int peer = blocker_at(rank, i);
            if (peer == NO_RANK || !account_is_in(&accounts[peer], "MPI_Finalize"))
                continue;
            fprintf(output_messages(),
                    "rank %d waits for rank %d, which is already in MPI_Finalize and will %s.\n",
                    rank, peer,
                    accounts[rank].collective            ? "never join the collective"
                    : i < accounts[rank].waits_for.count ? "send nothing more"
                                                         : "receive nothing more");
            printed++;
            break;
        }
    }
    return printed > 0;
}

static bool print_mixed_collectives(void)
{
    for (int rank = 0; rank < job_size(); rank++) {
        for (int other = rank + 1; accounts[rank].collective && other < job_size(); other++) {
            const struct account *a = &accounts[rank], *b = &accounts[other];
            if (!a->call || !b->call || !b->collective ||
                strcmp(a->collective, b->collective) != 0 || strcmp(a->call, b->call) == 0)
                continue;
            fprintf(
                output_messages(),
                "rank %d is in %s and rank %d in %s: different collectives on one communicator. "
                "All its ranks must call the same ones, in the same order.\n",
                rank, a->call, other, b->call);
            return true;
        }
    }
    return false;
}

static void print_rule_of_collectives(void)
{
    bool any = false;

    for (int rank = 0; rank < job_size(); rank++)
        any |= accounts[rank].collective != NULL;
    if (any)
        fprintf(output_messages(),
                "Every rank of a communicator must call each of its collectives, %s.\n",
                setting_is_on(SETTING_CHECK)
                    ? "and with --check none leaves before all have come, as MPI allows"
                    : "with the same root");
}

/* Prints the first few distinct lines of one of the accounts' lists. */
static bool print_distinct(bool near_misses)
{
    struct words printed = {0};

    for (int rank = 0; rank < job_size(); rank++) {
        const struct words *lines =
            near_misses ? &accounts[rank].near_misses : &accounts[rank].hints;
        for (int i = 0; i < lines->count && printed.count < MOST_OF_A_KIND; i++) {
            bool is_new = true;
            for (int j = 0; j < printed.count; j++)
                is_new &= strcmp(printed.items[j], lines->items[i]) != 0;
            if (!is_new)
                continue;
            char *text = expand_tokens(lines->items[i], false);
            fprintf(output_messages(), "%s\n", text);
            free(text);
            words_add(&printed, lines->items[i]);
        }
    }

    bool any = printed.count > 0;
    words_free(&printed);
    return any;
}

void print_causes(void)
{
    bool mixed = print_mixed_collectives(), near_miss = !mixed && print_distinct(true);
    bool finished = print_finished_peers();

    print_cycle();
    /* General advice would only distract from a particular cause. */
    if (!near_miss && !mixed)
        print_distinct(false);
    if (!near_miss && !mixed && !finished)
        print_rule_of_collectives();
}
