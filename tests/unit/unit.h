#pragma once

#include <check.h>

/* Each test file defines this. Check runs every test in a process of its own. */
void add_tests(TCase *tests);
