// Bochs, for the x86 features that the host lacks. The code is its ROM, in place of a BIOS, and the job is its disk.
#include "targets/harness.h"
#include "targets/x86/parts.h"

#define COMMON_FEATURES                                                                                                \
    " 64bit x87 mmx cmov cx8 cx16 fxsr sahf popcnt crc32 lzcnt bmi sse sse2 sse3 ssse3 sse4.1 sse4.2 aes pclmul avx"   \
    " f16c fma prfchw "

static bool tigerlake_has(const char *feature) {
    static const char FEATURES[] =
        COMMON_FEATURES "movbe bmi2 adx sha gfni avx2 vaes vpclmulqdq evex512 avx512f avx512vl avx512bw avx512dq "
                        "avx512cd avx512ifma avx512vnni avx512vpopcntdq avx512vp2intersect avx512vbmi avx512vbmi2 "
                        "avx512bitalg ";
    return !feature || port_lists(FEATURES, feature);
}

static bool trinity_has(const char *feature) {
    return !feature || port_lists(COMMON_FEATURES "sse4a tbm fma4 xop ", feature);
}

static void prepare(Arena *arena, const OraclePort *port, HarnessCode code, Command *command) {
    // Debian's Bochs has a debugger, which waits for a command. Its only display that needs neither a window nor a
    // socket is `term`, which falls back on the standard output.
    static const char DEBUGGER_COMMANDS[] = "continue\nquit\n";
    Text settings = {.arena = arena};
    text_format(&settings, "cpu: model=%s, reset_on_triple_fault=0, ips=1000000\n", port->model);
    text_format(&settings, "megs: %d\n", (JOB + LARGEST_JOB) >> 20);
    text_format(&settings, "romimage: file=%s\n", command_add_file(arena, command, code.bytes, code.size));
    text_format(&settings, "ata0-master: type=disk, mode=flat, path=/proc/self/fd/%d\n", JOB_DESCRIPTOR);
    text_append(&settings, "display_library: term\n"
                           "sound: driver=dummy\n"
                           "speaker: enabled=0\n"
                           "clock: sync=none\n"
                           "info: action=ignore\n"
                           "error: action=ignore\n"
                           "panic: action=fatal\n");
    const char *arguments[] = {
        "-q",
        "-f",
        command_add_file(arena, command, settings.data, settings.length),
        "-rc",
        command_add_file(arena, command, DEBUGGER_COMMANDS, strlen(DEBUGGER_COMMANDS)),
    };
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        VECTOR_PUSH(arena, &command->arguments, arguments[i]);
}

// Debian's `bochs` is a script, which a sandbox would not let start the program.
#define BOCHS_ORACLE                                                                                                   \
    .layout = &X86_LAYOUT, .sources = "x86.s x86_bochs.s", .emulator = "bochs-bin", .variable = "TERM=vt100",          \
    .packages = "bochs bochs-term bochsbios vgabios", .is_firmware = true, .prepare = prepare

const OraclePort BOCHS_TIGERLAKE_ORACLE = {BOCHS_ORACLE, .name = "bochs-tigerlake", .has = tigerlake_has,
                                           .model = "tigerlake"};
const OraclePort BOCHS_TRINITY_ORACLE = {BOCHS_ORACLE, .name = "bochs-trinity", .has = trinity_has,
                                         .model = "trinity_apu"};
