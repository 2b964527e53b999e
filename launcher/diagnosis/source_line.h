#pragma once

#include <stdint.h>

/* The "file.c:14" of the call that a return address follows, to be freed, or NULL if the object has
 * no line information. The address is as in the file: the load bias has been taken off. */
char *source_line(const char *object_path, uint64_t return_address);
