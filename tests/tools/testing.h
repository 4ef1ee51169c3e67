/* cmocka, after the headers that it needs, and without its `fail`, which is also the name of kiln's. */
#ifndef KILN_TOOL_TESTING_H
#define KILN_TOOL_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#undef fail

#define TEST(name) static void name(__attribute__((unused)) void **state)

#endif
