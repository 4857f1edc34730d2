#include "base/limit.h"

#include "base/clock.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const double SECONDS_BETWEEN_LOOKS = 0.01;
static const double BYTES_WORTH_RETURNING = 6.4e7;

// The limit is the process's, since the solvers allocate for themselves.
static struct {
    double allowance;
    double at_start; // Resident bytes.
    double next_look;
    double left;
    bool has_lacked;
} memory = {INFINITY, 0, INFINITY, INFINITY, false};

double limit_resident_bytes(pid_t pid) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/statm", pid);
    char line[128] = "";
    FILE *file = fopen(path, "re");
    bool is_read = file && fgets(line, sizeof line, file);
    if (file)
        fclose(file);
    char *second = line;
    strtod(line, &second);
    return is_read ? strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

void limit_memory(double allowance) {
    double resident = limit_resident_bytes(getpid());
    if (resident > memory.at_start + BYTES_WORTH_RETURNING && malloc_trim(0))
        resident = limit_resident_bytes(getpid());
    memory.allowance = memory.left = allowance;
    memory.at_start = resident;
    memory.next_look = clock_seconds() + SECONDS_BETWEEN_LOOKS;
    memory.has_lacked = false;
}

double limit_memory_left(void) {
    return memory.left;
}

bool limit_has_lacked_memory(void) {
    return memory.has_lacked;
}

bool limit_is_reached(double deadline) {
    double now = clock_seconds();
    if (now >= memory.next_look) {
        memory.left = memory.allowance - (limit_resident_bytes(getpid()) - memory.at_start);
        memory.has_lacked |= memory.left <= 0;
        memory.next_look = now + SECONDS_BETWEEN_LOOKS;
    }
    return now >= deadline || memory.left <= 0;
}
