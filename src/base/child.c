#include "base/child.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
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
    OUTPUT_KEPT = 4096,
    // Limits are on processor time, which a busy machine does not stretch. This is for a child that sleeps for ever.
    WALL_SECONDS_PER_SECOND = 60,
};

int child_create_file(const void *contents, size_t size) {
    int file = memfd_create("isel-verify", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, (off_t)size) != 0 || (contents && pwrite(file, contents, size, 0) != (ssize_t)size))
        fatal("cannot make a file in memory: %s", strerror(errno));
    return file;
}

const char *command_add_file(Arena *arena, Command *command, const void *contents, size_t size) {
    VECTOR_PUSH(arena, &command->files, child_create_file(contents, size));
    return arena_format(arena, "/proc/self/fd/%zu", FIRST_FILE + command->files.count - 1);
}

const char *child_find_program(Arena *arena, const char *name) {
    const char *search_path = getenv("PATH");
    StringList folders = text_split(arena, search_path ? search_path : "/usr/bin", ":");
    VECTOR_EACH (folder, &folders) {
        const char *path = arena_format(arena, "%s/%s", *folder, name);
        if (access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

void command_execute(Arena *arena, Command *command) {
    // They are moved out of the way first, since one may have the number that another is to get.
    int count = (int)command->files.count;
    VECTOR_EACH (file, &command->files)
        *file = fcntl(*file, F_DUPFD_CLOEXEC, FIRST_FILE + count);
    for (int i = 0; i < count; i++)
        dup2(command->files.items[i], FIRST_FILE + i);
    const char *program = command->arguments.items[0];
    const char *path = strchr(program, '/') ? program : child_find_program(arena, program);
    VECTOR_PUSH(arena, &command->arguments, NULL);
    VECTOR_PUSH(arena, &command->environment, NULL);
    execve(path ? path : program, (char **)command->arguments.items, (char **)command->environment.items);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", program, strerror(errno));
    _exit(EXIT_FAILURE);
}

static _Noreturn void be_child(const Child *child, int output) {
    static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        signal(CRASHES[i], SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setsid();
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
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

// Returns false if the child runs out of time.
static bool watch(const Child *child, pid_t pid, int output, char *kept) {
    double limit = child->seconds;
    double deadline = clock_seconds() + child->seconds * (child->counts_sleep ? 1 : WALL_SECONDS_PER_SECOND);
    for (;;) {
        struct pollfd readable = {.fd = output, .events = POLLIN};
        if (poll(&readable, 1, WATCH_INTERVAL_MS) > 0 && !read_output(output, kept))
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
    fflush(NULL);
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0)
        fatal("cannot start a process: %s", strerror(errno));
    if (pid == 0)
        be_child(child, ends[1]);
    close(ends[1]);
    char *kept = arena_allocate(arena, OUTPUT_KEPT + 1);
    bool in_time = watch(child, pid, ends[0], kept);
    close(ends[0]);
    if (!in_time)
        kill(getpgid(pid) == pid ? -pid : pid, SIGKILL);
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;

    ChildResult result = {.succeeded = in_time && status == 0, .ending = "stopped", .output = kept};
    if (!in_time)
        result.ending = "hung";
    else if (WIFSIGNALED(status))
        result.ending = arena_format(arena, "crashed (%s)", strsignal(WTERMSIG(status)));
    return result;
}
