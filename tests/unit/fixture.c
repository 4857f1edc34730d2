#include "fixture.h"

int fixture_set_up(void **state) {
    *state = arena_create();
    return 0;
}

int fixture_tear_down(void **state) {
    arena_destroy(*state);
    return 0;
}
