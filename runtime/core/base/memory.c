#include "base/memory.h"

#include "base/job.h"
#include "base/speed.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SMALL_BYTES = 1024 };

static void *or_fail(void *memory, size_t count, size_t size)
{
    if (!memory)
        job_fail("out of memory: %.0f more bytes were needed", (double)count * (double)size);
    return memory;
}

SLOW_PATH void *allocate(size_t bytes)
{
    return or_fail(malloc(bytes ? bytes : 1), bytes, 1);
}

/* calloc passes by the cache of small blocks that malloc keeps for each thread. */
void *allocate_array(size_t count, size_t size)
{
    if (count <= SMALL_BYTES && size <= SMALL_BYTES && count * size <= SMALL_BYTES)
        return memset(allocate(count * size), 0, count * size);
    return or_fail(calloc(count ? count : 1, size), count, size);
}

void *reallocate(void *memory, size_t count, size_t size)
{
    return or_fail(reallocarray(memory, count ? count : 1, size), count, size);
}

void *duplicate(const void *memory, size_t count, size_t size)
{
    void *copy = reallocate(NULL, count, size);

    return count ? memcpy(copy, memory, count * size) : copy;
}

char *format_text(const char *format, ...)
{
    char *text;
    va_list arguments;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_fail(length < 0 ? NULL : text, strlen(format), 1);
}

/* The limit on the size of files holds for a memory file too, and to pass it is fatal. */
static bool grow_file(int fd, size_t bytes, const char *purpose)
{
    struct rlimit limit;

    getrlimit(RLIMIT_FSIZE, &limit);
    if (limit.rlim_max < bytes)
        job_fail("%s needs %zu KiB, but ulimit -f allows files of only %zu KiB", purpose,
                 (bytes + 1023) / 1024, (size_t)limit.rlim_max / 1024);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit.rlim_max, limit.rlim_max});

    bool has_grown = ftruncate(fd, (off_t)bytes) == 0;
    setrlimit(RLIMIT_FSIZE, &limit);
    return has_grown;
}

void *map_memory(int fd, size_t bytes, const char *purpose)
{
    int flags = fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    void *memory = fd < 0 || grow_file(fd, bytes, purpose)
                       ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, fd, 0)
                       : MAP_FAILED;

    if (memory == MAP_FAILED)
        job_fail("%s needs %zu KiB, which cannot be had: %m", purpose, (bytes + 1023) / 1024);
    return memory;
}
