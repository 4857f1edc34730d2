#include "prove/version.h"

#include <z3.h>

const char *version_of_z3(Arena *arena) {
    unsigned major = 0;
    unsigned minor = 0;
    unsigned build = 0;
    unsigned revision = 0;
    Z3_get_version(&major, &minor, &build, &revision);
    return arena_format(arena, "%u.%u.%u", major, minor, build);
}
