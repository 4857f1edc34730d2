#include "base/child.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FIRST_FILE = 3,
    WATCH_INTERVAL_MS = 50,
    GRACE_NANOSECONDS = 200000000, // For what a command leaves running, such as a `tee` of its output.
    OUTPUT_KEPT = 4096,
    // Limits are on processor time, which a busy machine does not stretch. This is for a child that sleeps for ever.
    WALL_SECONDS_PER_SECOND = 60,
};

pid_t child_start(void) {
    pid_t parent = getpid();
    signal(SIGCHLD, SIG_DFL); // If it came to us ignored, there would be no status to wait for.
    fflush(NULL);
    pid_t pid = fork();
    if (pid == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        _exit(EXIT_FAILURE);
    return pid;
}

int child_wait(pid_t pid) {
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

int child_create_file(const void *contents, size_t size) {
    int file = memfd_create("isel-verify", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0 || ftruncate(file, (off_t)size) != 0 || (contents && pwrite(file, contents, size, 0) != (ssize_t)size))
        fatal("cannot make a file in memory: %s", strerror(errno));
    return file;
}

const char *command_add_file(Arena *arena, Command *command, const void *contents, size_t size) {
    VECTOR_PUSH(arena, &command->files, child_create_file(contents, size));
    return arena_format(arena, "/proc/self/fd/%zu", FIRST_FILE + command->files.count - 1);
}

const char *command_path(Arena *arena, const char *path) {
    return *path == '-' || *path == '@' ? arena_format(arena, "./%s", path) : path;
}

const char *child_find_program(Arena *arena, const char *name) {
    if (strchr(name, '/'))
        return access(name, X_OK) == 0 ? name : NULL;
    const char *search_path = getenv("PATH");
    StringList folders = text_split(arena, search_path ? search_path : "/usr/bin", ":");
    VECTOR_EACH (folder, &folders) {
        const char *path = arena_format(arena, "%s/%s", *folder, name);
        if (access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

// Only a child can be waited for. Its orphans become our children, and the next round's.
static void kill_descendants(void) {
    glob_t processes;
    bool has_reaped = true; // One that has become another user's cannot be killed.
    while (has_reaped && waitpid(-1, NULL, WNOHANG) >= 0 && glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &processes) == 0) {
        has_reaped = false;
        for (size_t i = 0; i < processes.gl_pathc; i++) {
            pid_t pid = (pid_t)strtol(processes.gl_pathv[i] + strlen("/proc/"), NULL, 10);
            if (waitid(P_PID, (id_t)pid, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0 && kill(pid, SIGKILL) == 0)
                has_reaped |= waitpid(pid, NULL, 0) == pid;
        }
        globfree(&processes);
    }
}

// We get SIGTERM when the process has used that much. One that has ended already has no clock, and needs no timer.
static void start_processor_timer(pid_t pid, double seconds) {
    clockid_t clock;
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGTERM};
    struct itimerspec limit = {.it_value = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}};
    if (clock_getcpuclockid(pid, &clock) == 0 && timer_create(clock, &event, &timer) == 0)
        timer_settime(timer, TIMER_ABSTIME, &limit, NULL);
}

// Returns in a new process. This one stays as its reaper: when that ends, when our parent does, or at SIGTERM, it kills
// every descendant, even one that has left the session. It then ends as the new process did, or with SIGXCPU if
// that ran out of processor time.
static void start_reaper(const Child *child) {
    sigset_t awaited;
    sigset_t before;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    prctl(PR_SET_NAME, "reaper"); // It must survive `killall -9 isel-verify`.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t pid = child_start();
    if (pid == 0) {
        setpgid(0, 0);
        sigprocmask(SIG_SETMASK, &before, NULL);
        return;
    }
    if (pid > 0 && child->command->processor_seconds > 0)
        start_processor_timer(pid, child->command->processor_seconds);
    int status = W_EXITCODE(EXIT_FAILURE, 0);
    bool has_ended = false;
    siginfo_t received = {0};
    while (pid > 0 && !has_ended && sigwaitinfo(&awaited, &received) != SIGTERM)
        has_ended = waitpid(pid, &status, WNOHANG) == pid;
    if (received.si_signo == SIGTERM && received.si_code == SI_TIMER)
        status = W_EXITCODE(0, SIGXCPU);
    if (has_ended ? waitpid(-1, NULL, WNOHANG) == 0 : child->aborts && pid > 0 && kill(-pid, SIGABRT) == 0)
        sigtimedwait(&awaited, NULL, &(struct timespec){.tv_nsec = GRACE_NANOSECONDS});
    kill_descendants();
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &awaited, NULL);
        raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

// A command in a sandbox can have no descendants.
static bool has_reaper(const Child *child) {
    return child->command && child->command->sandbox == SANDBOX_NONE;
}

static _Noreturn void execute(Arena *arena, Command *command) {
    if (command->input)
        dup2(command->input, STDIN_FILENO);
    if (command->output)
        dup2(command->output, STDOUT_FILENO);
    if (command->errors)
        dup2(command->errors, STDERR_FILENO);
    VECTOR_EACH (setting, &command->settings)
        putenv(arena_format(arena, "%s", *setting));
    if (command->directory && chdir(command->directory) != 0) {
        dprintf(STDERR_FILENO, "cannot enter %s: %s\n", command->directory, strerror(errno));
        _exit(EXIT_FAILURE);
    }
    if (command->cannot_write)
        sandbox_forbid_writing();
    // They are moved out of the way first, since one may have the number that another is to get.
    int count = (int)command->files.count;
    VECTOR_EACH (file, &command->files)
        *file = fcntl(*file, F_DUPFD_CLOEXEC, FIRST_FILE + count);
    for (int i = 0; i < count; i++)
        dup2(command->files.items[i], FIRST_FILE + i);
    const char *path = child_find_program(arena, command->arguments.items[0]);
    VECTOR_PUSH(arena, &command->arguments, NULL);
    char *const *arguments = (char **)command->arguments.items;
    char *const *environment = command->environment ? command->environment : environ;
    if (path && command->sandbox) {
        closefrom(FIRST_FILE + count);
        sandbox_execute(arena, command->sandbox, path, arguments, environment);
    } else if (path) {
        execve(path, arguments, environment);
    }
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", arguments[0], strerror(errno));
    _exit(EXIT_FAILURE);
}

static _Noreturn void be_child(Arena *arena, const Child *child, int output) {
    static const int ENDINGS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTERM, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        signal(ENDINGS[i], SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setsid();
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    if (has_reaper(child)) {
        start_reaper(child);
        // The parent sees only the reaper's processor time.
        rlim_t seconds = (rlim_t)ceil(child->seconds);
        if (!child->counts_sleep)
            setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    }
    if (child->command)
        execute(arena, child->command);
    child->work(child->context);
    _exit(EXIT_SUCCESS);
}

static double processor_seconds(pid_t pid) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

// Returns false at the end of the output.
static bool read_output(int output, char *kept) {
    size_t length = strlen(kept);
    if (length > OUTPUT_KEPT / 2) {
        memmove(kept, kept + length - OUTPUT_KEPT / 2, OUTPUT_KEPT / 2 + 1);
        length = OUTPUT_KEPT / 2;
    }
    ssize_t count = read(output, kept + length, OUTPUT_KEPT - length);
    kept[length + (size_t)MAX(count, 0)] = '\0';
    return count > 0 || (count < 0 && errno == EINTR);
}

// Returns false if the child runs out of time. It may close its output and go on.
static bool watch(const Child *child, pid_t pid, int output, char *kept, int *status) {
    double limit = child->seconds;
    double deadline = clock_seconds() + child->seconds * (child->counts_sleep ? 1 : WALL_SECONDS_PER_SECOND);
    for (struct pollfd readable = {.fd = output, .events = POLLIN};;) {
        if (poll(&readable, 1, readable.fd < 0 ? 1 : WATCH_INTERVAL_MS) > 0 && !read_output(output, kept))
            readable.fd = -1;
        if (readable.fd < 0 && waitpid(pid, status, WNOHANG) == pid)
            return true;
        double used = processor_seconds(pid);
        double now = clock_seconds();
        double granted = child->renew ? child->renew(child->context) : 0;
        if (granted > 0) {
            limit = processor_seconds(pid) + granted;
            deadline = now + granted * WALL_SECONDS_PER_SECOND;
        } else if (used > limit || now > deadline) {
            return false;
        }
    }
}

ChildResult child_run(Arena *arena, const Child *child) {
    int ends[2];
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? child_start() : -1;
    if (pid < 0)
        fatal("cannot start a process: %s", strerror(errno));
    if (pid == 0)
        be_child(arena, child, ends[1]);
    close(ends[1]);
    char *kept = arena_allocate(arena, OUTPUT_KEPT + 1);
    int status = 0;
    bool in_time = watch(child, pid, ends[0], kept, &status);
    close(ends[0]);
    if (!in_time) {
        kill(pid, has_reaper(child) ? SIGTERM : SIGKILL);
        child_wait(pid);
    }

    ChildResult result = {.succeeded = in_time && status == 0, .ending = "stopped", .output = kept};
    if (!in_time || (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU))
        result.ending = "hung";
    else if (WIFSIGNALED(status))
        result.ending = arena_format(arena, "crashed (%s)", strsignal(WTERMSIG(status)));
    return result;
}
