/* Text for reports. Every string from here is interned: it lasts, and equal strings have one
 * address. */
#pragma once

#include <stdint.h>

__attribute__((format(printf, 1, 2))) const char *text_of(const char *format, ...);

/* The user's text as valid UTF-8, with nothing in it that could steer a terminal. */
const char *text_cleaned(const char *text);

const char *text_of_duration(int64_t nanoseconds);          /* "1.25 ms" */
const char *text_of_bytes(int64_t bytes);                   /* "64.0 KiB" */
const char *text_of_count(int64_t count, const char *noun); /* "1 message", "2 messages" */

/* As a JSON string, quotes and all, or null. It is also safe inside a <script> element. */
const char *text_as_json(const char *text);
