#include "inspect/script/script.h"

#include "base/call.h"
#include "base/memory.h"
#include "base/speed.h"
#include "base/table.h"
#include "inspect/control.h"
#include "inspect/script/julia.h"
#include "inspect/script/lines.h"
#include "inspect/script/python.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

struct caller {
    struct entry entry;
    bool is_users, is_preparatory;
};

bool script_is_running(void)
{
    return (python_is_present() || julia_is_present()) && control_socket() >= 0;
}

/* The loader's name for a program is the one that it was started by, which may be a script's. */
static bool is_the_interpreter(const Dl_info *object)
{
    char path[PATH_MAX] = "";

    return strcmp(object->dli_fname, program_invocation_name) == 0 &&
           readlink("/proc/self/exe", path, sizeof path - 1) > 0 &&
           (strstr(basename(path), "python") || strstr(basename(path), "julia"));
}

/* Code in no file is a just-in-time compiler's. Extension modules, Julia's packages, and libraries
 * that are installed, such as libffi or HDF5, make their calls on the script's behalf. */
RARE static bool is_users_code(const void *address)
{
    static const char *const marks[] = {".cpython-", ".abi3.", "/compiled/v", "/lib/",
                                        "/lib64/",   ".libs/", "linux-vdso"};
    Dl_info object;

    if (!dladdr(address, &object) || is_the_interpreter(&object))
        return false;
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (strstr(object.dli_fname, marks[i]))
            return false;
    return true;
}

/* mpi4py asks these before each message. They neither wait nor leave anything behind, so only a
 * trace or a check has a use for their line, and to find it takes longer than they do. */
RARE static bool is_preparatory(const char *function)
{
    return python_is_present() && (strcmp(function, "MPI_Type_get_extent_c") == 0 ||
                                   strcmp(function, "MPI_Comm_test_inter") == 0);
}

const void *script_caller(const void *caller, bool wants_every_line)
{
    static struct table callers;
    struct key key = {0, (uintptr_t)caller};
    struct caller *known = (struct caller *)table_oldest(&callers, key);

    if (!known) {
        known = allocate(sizeof *known);
        known->is_users = is_users_code(caller);
        known->is_preparatory = is_preparatory(this_call.site.function);
        table_add(&callers, &known->entry, key);
    }
    if (known->is_users || (known->is_preparatory && !wants_every_line))
        return caller;
    return (python_is_present() ? python_line() : julia_line(caller)) ?: caller;
}

void script_say_interrupted(const uintptr_t frames[], int count)
{
    char text[LINE_TEXT_MAX] = "";

    if (!script_is_running())
        return;
    for (int i = 0; i < count; i++)
        if (is_users_code((const void *)frames[i]))
            return;
    if (python_is_present())
        python_describe_line(text);
    else
        julia_describe_line(text, frames, count);
    control_say("script %s", text);
}

void script_share_crashes(const struct sigaction *report)
{
    if (julia_is_present())
        julia_share_crashes(report);
}
