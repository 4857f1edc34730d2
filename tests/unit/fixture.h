// What every unit test needs: cmocka, and an arena that lasts for one test.
#pragma once

#include "base/arena.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

int fixture_set_up(void **state);
int fixture_tear_down(void **state);

// The test's `*state` is its arena.
#define TEST(function) cmocka_unit_test_setup_teardown(function, fixture_set_up, fixture_tear_down)
