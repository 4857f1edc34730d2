#include "jobs/pool.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/limit.h"
#include "base/text.h"
#include "prove/solver.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LONGEST_WAIT_MS = 40,
};

// A signal often comes twice at once, to the process and to its group. One that comes this much later kills.
static const double SECONDS_BEFORE_INSISTING = 0.5;
static const int STOPPING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t stopping_signal;

typedef struct {
    pid_t pid; // 0 when there is no process.
    int socket;
    bool is_busy;
    size_t job;
    double deadline;
    double least_bytes; // That it was seen to hold during its job.
} Worker;

typedef struct {
    json_t *answer;
    const char *failure;
} JobOutcome;

typedef struct {
    const Pool *pool;
    const Watcher *watcher; // Or NULL.
    Arena *arena;
    Worker *workers;
    size_t worker_count;
    JobOutcome *outcomes;
    size_t started;
    size_t delivered;
} PoolRun;

static void note_signal(int number) {
    stopping_signal = number;
}

int pool_stopping_signal(void) {
    return stopping_signal;
}

static bool winds_down(const PoolRun *run) {
    return run->watcher && run->watcher->winds_down;
}

static bool is_stopping(const PoolRun *run) {
    return run->watcher && stopping_signal;
}

// Returns whether there was a change. A signal that is ignored, as under nohup, stays so.
static bool replace_handlers(void (*old)(int), void (*new)(int)) {
    bool is_changed = false;
    for (size_t i = 0; i < COUNT_OF(STOPPING_SIGNALS); i++) {
        struct sigaction action;
        if (sigaction(STOPPING_SIGNALS[i], NULL, &action) == 0 && action.sa_handler == old)
            is_changed |=
                !sigaction(STOPPING_SIGNALS[i], &(struct sigaction){.sa_handler = new, .sa_flags = SA_RESTART}, NULL);
    }
    return is_changed;
}

static bool transfer(int socket, void *data, size_t size, bool is_sending) {
    for (char *rest = data; size;) {
        ssize_t done = is_sending ? send(socket, rest, size, MSG_NOSIGNAL) : recv(socket, rest, size, 0);
        if (done < 0 && errno == EINTR)
            continue;
        if (done <= 0)
            return false;
        rest += done;
        size -= (size_t)done;
    }
    return true;
}

static _Noreturn void serve(const Pool *pool, int socket) {
    for (size_t job = 0; transfer(socket, &job, sizeof job, false);) {
        json_t *answer = pool->work(pool->context, job);
        char *text = json_dumps(answer, JSON_COMPACT);
        size_t length = text ? strlen(text) : 0;
        if (transfer(socket, &length, sizeof length, true))
            transfer(socket, text, length, true);
        free(text);
        json_decref(answer);
    }
    if (pool->finish)
        pool->finish(pool->context);
    exit(EXIT_SUCCESS);
}

static bool spawn(PoolRun *run, Worker *worker) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t pid = child_start();
    if (pid == 0) {
        for (size_t i = 0; i < run->worker_count; i++)
            if (run->workers[i].pid)
                close(run->workers[i].socket);
        close(ends[0]);
        if (!winds_down(run))
            replace_handlers(note_signal, SIG_DFL);
        serve(run->pool, ends[1]);
    }
    close(ends[1]);
    if (pid < 0)
        close(ends[0]);
    else
        *worker = (Worker){.pid = pid, .socket = ends[0]};
    return pid > 0;
}

// Returns the worker's status.
static int retire(Worker *worker) {
    close(worker->socket);
    int status = child_wait(worker->pid);
    *worker = (Worker){0};
    return status;
}

static void start_job(PoolRun *run, Worker *worker) {
    worker->is_busy = true;
    worker->job = run->started++;
    worker->deadline = clock_seconds() + run->pool->seconds_per_job;
    worker->least_bytes = INFINITY;
    transfer(worker->socket, &worker->job, sizeof worker->job, true); // A dead worker shows when it is read.
}

// Fewer workers will do if the system refuses more, but not none.
static void start_jobs(PoolRun *run) {
    bool any_busy = false;
    for (Worker *worker = run->workers; worker < run->workers + run->worker_count; worker++) {
        if (!worker->is_busy && run->started < run->pool->jobs && (worker->pid || spawn(run, worker)))
            start_job(run, worker);
        any_busy |= worker->is_busy;
    }
    if (!any_busy && run->started < run->pool->jobs)
        run->outcomes[run->started++].failure = arena_format(run->arena, "no worker could start: %s", strerror(errno));
}

static json_t *receive(int socket) {
    size_t length = 0;
    if (!transfer(socket, &length, sizeof length, false))
        return NULL;
    char *text = malloc(length + 1);
    json_t *answer = text && transfer(socket, text, length, false) ? json_loadb(text, length, 0, NULL) : NULL;
    free(text);
    return answer;
}

static void collect(PoolRun *run, Worker *worker) {
    JobOutcome *outcome = &run->outcomes[worker->job];
    worker->is_busy = false;
    outcome->answer = receive(worker->socket);
    if (outcome->answer)
        return;
    int status = retire(worker);
    if (is_stopping(run)) // A terminal sends it to the workers too.
        return;
    outcome->failure = WIFSIGNALED(status)
                           ? arena_format(run->arena, "the worker crashed: %s", strsignal(WTERMSIG(status)))
                           : arena_format(run->arena, "the worker stopped with status %d", WEXITSTATUS(status));
}

// Returns the limit that it has passed, or NULL.
static const char *overrun(const Pool *pool, Worker *worker) {
    double bytes = pool->bytes_per_job > 0 ? limit_resident_bytes(worker->pid) : 0;
    worker->least_bytes = MIN(worker->least_bytes, bytes);
    return bytes > worker->least_bytes + pool->bytes_per_job ? OUT_OF_MEMORY
           : clock_seconds() > worker->deadline              ? OUT_OF_TIME
                                                             : NULL;
}

static void wait_for_workers(PoolRun *run, struct pollfd *sockets) {
    double wait = 0;
    double now = clock_seconds();
    for (size_t i = 0; i < run->worker_count; i++) {
        const Worker *worker = &run->workers[i];
        sockets[i] = (struct pollfd){.fd = worker->is_busy ? worker->socket : -1, .events = POLLIN};
        if (worker->is_busy && (wait == 0 || worker->deadline - now < wait))
            wait = MAX(worker->deadline - now, 1e-3);
    }
    poll(sockets, run->worker_count, (int)MIN(wait * 1000, (double)LONGEST_WAIT_MS));
    for (size_t i = 0; i < run->worker_count; i++) {
        Worker *worker = &run->workers[i];
        const char *failure = worker->is_busy && !sockets[i].revents ? overrun(run->pool, worker) : NULL;
        if (sockets[i].revents) {
            collect(run, worker);
        } else if (failure) {
            run->outcomes[worker->job].failure = failure;
            kill(worker->pid, SIGKILL);
            retire(worker);
        }
    }
}

// It stops at the first job that is not done, unless the run is stopping and that one never will be.
static void deliver_finished(PoolRun *run, bool is_last) {
    for (; run->delivered < run->started; run->delivered++) {
        JobOutcome *outcome = &run->outcomes[run->delivered];
        if (outcome->answer || outcome->failure)
            run->pool->deliver(run->pool->context, run->delivered, outcome->answer, outcome->failure);
        else if (!is_last)
            return;
        json_decref(outcome->answer);
    }
}

static size_t busy_workers(const PoolRun *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->worker_count; i++)
        count += run->workers[i].is_busy;
    return count;
}

static void wind_down(PoolRun *run, struct pollfd *sockets) {
    double start = clock_seconds();
    for (size_t i = 0; i < run->worker_count; i++)
        if (run->workers[i].is_busy)
            kill(run->workers[i].pid, stopping_signal);
    while (busy_workers(run)) {
        if (clock_seconds() > start + SECONDS_BEFORE_INSISTING)
            replace_handlers(note_signal, SIG_DFL);
        wait_for_workers(run, sockets);
    }
}

void pool_run_watched(const Pool *pool, const Watcher *watcher) {
    PoolRun run = {pool, watcher, arena_create(), .worker_count = MIN(pool->workers, pool->jobs)};
    run.workers = ARENA_ARRAY(run.arena, Worker, run.worker_count);
    run.outcomes = ARENA_ARRAY(run.arena, JobOutcome, pool->jobs);
    struct pollfd *sockets = ARENA_ARRAY(run.arena, struct pollfd, run.worker_count);
    bool owns_handlers = watcher && replace_handlers(SIG_DFL, note_signal);
    while (run.delivered < pool->jobs && !is_stopping(&run)) {
        start_jobs(&run);
        deliver_finished(&run, false);
        if (watcher)
            watcher->watch(watcher->context, (double)(run.started - busy_workers(&run)) / (double)pool->jobs);
        wait_for_workers(&run, sockets);
    }
    if (winds_down(&run))
        wind_down(&run, sockets);
    for (Worker *worker = run.workers; worker < run.workers + run.worker_count; worker++) {
        if (worker->is_busy)
            kill(worker->pid, SIGKILL);
        if (worker->pid)
            retire(worker);
    }
    deliver_finished(&run, true);
    arena_destroy(run.arena);
    // A caller that is stopping keeps the handlers, so that the signal's echo does not cut its last words short.
    if (owns_handlers && !stopping_signal)
        replace_handlers(note_signal, SIG_DFL);
}

void pool_run(const Pool *pool) {
    pool_run_watched(pool, NULL);
}
