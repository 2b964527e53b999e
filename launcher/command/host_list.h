/* Lists of hosts, as a host file or --host spells them:
 *
 *   node1               one slot; a host may be repeated
 *   node2:4             MPICH's spelling
 *   node3 slots=4       Open MPI's; also LAM's cpu=4, and a plain 4
 *   [fd00::7]:2         an IPv6 address needs brackets only before a count
 *   ada@node4           a login name, for ssh
 *
 * Entries are separated by line ends or commas, and # starts a comment. */
#pragma once

#include <stddef.h>

struct host_list {
    struct host_entry {
        char *name;
        int slots;
    } * entries;
    int count;
};

void host_list_add(struct host_list *list, const char *name, int slots);
void host_list_free(struct host_list *list);

/* Appends the hosts in `text`. Returns NULL, or a problem that the caller frees; `line` is then
 * where it was found, or 0 if it concerns the whole text. A name that this accepts is safe to give
 * to ssh: it cannot be taken for an option, and means nothing to a shell. */
char *host_list_parse(struct host_list *list, const char *text, size_t length, int *line);

/* Appends the hosts in a file, or dies saying what is wrong with it. */
void host_list_read(struct host_list *list, const char *path);
