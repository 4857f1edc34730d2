// A worker that crashes or hangs costs one job, and answers arrive in order.
#include "fixture.h"

#include "base/text.h"
#include "jobs/pool.h"

#include <signal.h>
#include <unistd.h>

enum {
    MEGABYTE = 1 << 20
};

static json_t *work(void *context, size_t job) {
    (void)context;
    if (job == 1)
        raise(SIGKILL);
    if (job == 3)
        _exit(7);
    if (job == 4)
        pause();
    return json_pack("[i]", (int)job * 10);
}

static void deliver(void *context, size_t job, json_t *answer, const char *failure) {
    if (failure)
        text_format(context, "%zu: %s; ", job, failure);
    else
        text_format(context, "%zu: %d; ", job, (int)json_integer_value(json_array_get(answer, 0)));
}

static void failures_cost_one_job_each(void **state) {
    Text log = {.arena = *state};
    pool_run(&(Pool){.jobs = 7, .workers = 3, .seconds_per_job = 2, .context = &log, .work = work, .deliver = deliver});
    assert_string_equal(text_string(&log), "0: 0; 1: the worker crashed: Killed; 2: 20; "
                                           "3: the worker stopped with status 7; 4: the time limit was reached; "
                                           "5: 50; 6: 60; ");
}

static json_t *grow(void *context, size_t job) {
    for (unsigned i = 0; i < 256 && job == 0; i++) {
        memset(arena_allocate(((Text *)context)->arena, MEGABYTE), 1, MEGABYTE);
        usleep(10000);
    }
    return json_pack("[i]", 1);
}

static void a_worker_that_grows_costs_its_job(void **state) {
    Text log = {.arena = *state};
    pool_run(&(Pool){2, 1, 10, &log, grow, .deliver = deliver, .bytes_per_job = 16 * MEGABYTE});
    assert_string_equal(text_string(&log), "0: the memory limit was reached; 1: 1; ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(failures_cost_one_job_each),
        TEST(a_worker_that_grows_costs_its_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
