/* File and line from an address, by libdw. Loading libdw takes longer than starting a small job, so
 * this file is built as a module that mpiexec opens only when it has something to report. */
#include "diagnosis/source_line.h"

#include <elfutils/libdwfl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct object {
    struct object *next;
    char *path;
    Dwfl *session;
    Dwfl_Module *module; /* NULL if it cannot be read */
};

static struct object *objects;

/* Separate debugging files are looked for on this machine only, never asked of a server. */
static int find_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                          const char *file, const char *link, GElf_Word crc, char **found)
{
    unsetenv("DEBUGINFOD_URLS");
    return dwfl_standard_find_debuginfo(module, data, name, base, file, link, crc, found);
}

static Dwfl_Module *module_of(const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_debuginfo};
    struct object *object = objects;

    while (object && strcmp(object->path, path) != 0)
        object = object->next;
    if (object)
        return object->module;

    object = calloc(1, sizeof *object);
    if (!object || !(object->path = strdup(path)) || !(object->session = dwfl_begin(&callbacks)))
        abort();
    object->module = dwfl_report_elf(object->session, path, path, -1, 0, true);
    dwfl_report_end(object->session, NULL, NULL);
    object->next = objects;
    objects = object;
    return object->module;
}

/* dwfl_module_getsrc would need an address index, which clang does not write. */
static Dwarf_Line *line_at(Dwfl_Module *module, Dwarf_Addr address)
{
    Dwarf_Addr bias;

    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));)
        if (dwarf_haspc(unit, address - bias) > 0)
            return dwarf_getsrc_die(unit, address - bias);
    return NULL;
}

char *source_line(const char *object_path, uint64_t return_address)
{
    Dwfl_Module *module = module_of(object_path);
    Dwarf_Line *line = module ? line_at(module, return_address - 1) : NULL;
    const char *file = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
    char *text;
    int number;

    if (!file || dwarf_lineno(line, &number) != 0 ||
        asprintf(&text, "%s:%d", basename(file), number) < 0)
        return NULL;
    return text;
}
