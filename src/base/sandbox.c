// seccomp allows only the system calls that are listed here. Under qemu-user those of the guest are QEMU's own, and
// QEMU must open its libraries, so Landlock decides which files can be opened.
#include "base/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char STATIC_CALLS[] = "exit exit_group mmap rt_sigaction sigaltstack write";
static const char EMULATOR_CALLS[] =
    "access arch_prctl brk clock_gettime clock_nanosleep close faccessat fstat ftruncate futex getdents64 getegid "
    "geteuid getgid getpid getrandom gettid getuid lseek madvise memfd_create mprotect mremap munmap newfstatat "
    "pread64 read rt_sigprocmask rt_sigreturn rt_sigsuspend sched_getaffinity set_robust_list set_tid_address "
    "sysinfo uname writev";
static const char SYSTEM_FOLDERS[] = "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/bochs "
                                     "/usr/share/vgabios /usr/share/terminfo";

StringList sandbox_calls(Arena *arena, Sandbox sandbox) {
    const char *more = sandbox == SANDBOX_EMULATOR ? EMULATOR_CALLS : "";
    return text_split(arena, arena_format(arena, "%s %s", STATIC_CALLS, more), " ");
}

StringList sandbox_folders(Arena *arena) {
    return text_split(arena, SYSTEM_FOLDERS, " ");
}

static void require(bool is_done, const char *facility) {
    if (is_done)
        return;
    dprintf(STDERR_FILENO, "the code cannot be confined, because this system refuses %s\n", facility);
    _exit(EXIT_FAILURE);
}

// A path that does not exist is left out.
static void allow_path(long rules, const char *path, uint64_t rights) {
    struct landlock_path_beneath_attr rule = {rights, open(path, O_PATH | O_CLOEXEC)};
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

// These are the rights of Landlock's first version. seccomp refuses the calls that later ones govern.
static bool restrict_files(Arena *arena, const char *program) {
    struct landlock_ruleset_attr handled = {.handled_access_fs = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
    long rules = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    uint64_t loading = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE;
    allow_path(rules, program, loading);
    allow_path(rules, "/etc/ld.so.cache", loading);
    StringList folders = sandbox_folders(arena);
    VECTOR_EACH (folder, &folders)
        allow_path(rules, *folder, loading | LANDLOCK_ACCESS_FS_READ_DIR);
    return rules >= 0 && syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}

void sandbox_forbid_writing(void) {
    uint64_t reading = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR | LANDLOCK_ACCESS_FS_EXECUTE;
    struct landlock_ruleset_attr handled = {.handled_access_fs = ((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1) & ~reading};
    long rules = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    allow_path(rules, "/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE);
    if (rules >= 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
        syscall(SYS_landlock_restrict_self, rules, 0);
}

// A call is allowed if those bits of that argument have the value. One that cannot be added stays forbidden.
static void allow(scmp_filter_ctx filter, const char *call, unsigned argument, uint64_t mask, uint64_t value) {
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(call), mask ? 1 : 0,
                     SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, mask, value));
}

static bool restrict_calls(Arena *arena, Sandbox sandbox, uint64_t key) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
    allow(filter, "execve", 3, UINT64_MAX, key);
    StringList calls = sandbox_calls(arena, sandbox);
    VECTOR_EACH (call, &calls)
        allow(filter, *call, 0, 0, 0);
    if (sandbox == SANDBOX_EMULATOR) {
        allow(filter, "openat", 2, O_CREAT | O_TRUNC, 0);
        allow(filter, "fcntl", 1, UINT32_MAX, F_GETFL);
        allow(filter, "clone", 0, CLONE_THREAD, CLONE_THREAD);
        allow(filter, "kill", 0, UINT32_MAX, (uint64_t)getpid());
        allow(filter, "tgkill", 0, UINT32_MAX, (uint64_t)getpid());
    }
    return seccomp_load(filter) == 0;
}

// The filter must let this one execve through. It knows it by a random fourth argument, which the program never sees.
void sandbox_execute(Arena *arena, Sandbox sandbox, const char *path, char *const *arguments,
                     char *const *environment) {
    uint64_t key = 0;
    require(getrandom(&key, sizeof key, 0) == sizeof key, "getrandom");
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "no_new_privs");
    require(sandbox == SANDBOX_STATIC || restrict_files(arena, path), "Landlock (Linux 5.13)");
    require(restrict_calls(arena, sandbox, key), "seccomp");
    syscall(SYS_execve, path, arguments, environment, key);
}
