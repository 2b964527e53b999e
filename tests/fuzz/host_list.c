/* Fuzzes the parser of host files. Whatever it accepts must be safe on an ssh command line. */
#include "command/host_list.h"
#include "message.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const char *data, size_t length)
{
    struct host_list list = {0};
    int line;
    char *problem = host_list_parse(&list, data, length, &line);

    assert(problem || list.count > 0);
    for (int i = 0; i < list.count; i++) {
        const char *name = list.entries[i].name;

        assert(name[0] && name[0] != '-' && !strpbrk(name, " \t\r\n!\"#$&'()*;<=>?[\\]^`{|}~/"));
        assert(list.entries[i].slots >= 1 && list.entries[i].slots <= MAX_RANKS);
    }
    free(problem);
    host_list_free(&list);
    return 0;
}
