#include "llvm/compiler.h"

#include "base/text.h"
#include "llvm/module.h"

#include <errno.h>
#include <fcntl.h>
#include <llvm-c/ErrorHandling.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SECONDS_FOR_A_PIECE = 2, // Of processor time. It takes milliseconds, unless LLVM hangs.
    // The child writes one record for each piece to its standard output: one of these, some text, and a zero byte.
    RECORD_ASSEMBLY = 'A',
    RECORD_FAILURE = 'F',
};

// A tail call is a jump on every target, so the function can end at a label in place of returning. No call has
// been made, so the stack need not be aligned as the calling convention says.
#define FUNCTION                                                                                                       \
    "declare hidden void @\"\\01.Lend\"()\n"                                                                           \
    "define hidden void @piece() nounwind \"stackrealign\" \"min-legal-vector-width\"=\"512\" {\n"                     \
    "%s\nmusttail call void @\"\\01.Lend\"()\nret void\n}\n"

static const char DATA_DIRECTIVES[] = ".p2align .byte .short .half .long .word .quad .zero .space .fill .ascii .asciz";

static void write_record(char kind, const char *text, size_t length) {
    dprintf(STDOUT_FILENO, "%c%.*s%c", kind, (int)length, text, 0);
}

static _Noreturn void give_up(const char *reason) {
    write_record(RECORD_FAILURE, reason, strcspn(reason, "\n"));
    _exit(EXIT_SUCCESS);
}

static void give_up_on_error(LLVMDiagnosticInfoRef info, void *context) {
    (void)context;
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError)
        give_up(LLVMGetDiagInfoDescription(info));
}

static const char *spell_features(Arena *arena, const Target *target, FeatureSet features) {
    Text names = {.arena = arena};
    VECTOR_EACH (feature, &target->features) {
        if (!features_include(features, feature->implied))
            continue;
        text_separate(&names, ",");
        text_format(&names, "+%s", feature->name);
    }
    return text_string(&names);
}

static _Noreturn void compile_in_child(Arena *arena, const Target *target, const Compilation *pieces, size_t count) {
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    LLVMInstallFatalErrorHandler(give_up);
    for (size_t i = 0; i < count; i++) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = SECONDS_FOR_A_PIECE}, NULL);
        Module module = module_open(arena, target, spell_features(arena, target, pieces[i].features),
                                    arena_format(arena, FUNCTION, pieces[i].body));
        if (!module_verify(arena, &module))
            give_up(module.error);
        LLVMContextSetDiagnosticHandler(module.context, give_up_on_error, NULL);
        LLVMMemoryBufferRef output = NULL;
        char *message = NULL;
        if (LLVMTargetMachineEmitToMemoryBuffer(module.machine, module.module, LLVMAssemblyFile, &message, &output))
            give_up(message);
        write_record(RECORD_ASSEMBLY, LLVMGetBufferStart(output), LLVMGetBufferSize(output));
        LLVMDisposeMemoryBuffer(output);
        module_close(&module);
    }
    _exit(EXIT_SUCCESS);
}

// The constants that LLVM puts in another section, before the function, go after its last jump.
static const char *make_free_standing(Arena *arena, const char *listing) {
    StringList directives = text_split(arena, DATA_DIRECTIVES, " ");
    StringList lines = text_split(arena, listing, "\n");
    Text constants = {.arena = arena};
    Text code = {.arena = arena};
    Text *section = &constants;
    VECTOR_EACH (line, &lines) {
        const char *start = *line + strspn(*line, " \t");
        const char *word = arena_string(arena, start, strcspn(start, " \t"));
        if (text_equal(word, "piece:"))
            section = &code;
        else if (word[0] != '.' || text_ends_with(word, ":") || text_list_contains(&directives, word))
            text_format(section, "%s\n", start);
    }
    return arena_format(arena, "%s%s.p2align 2\n.Lend:", text_string(&code), text_string(&constants));
}

// Takes the records for the pieces from `done` on, and returns how many are done after that.
static size_t read_records(Arena *arena, FILE *records, Compilation *pieces, size_t done, size_t count) {
    char *record = NULL;
    size_t capacity = 0;
    rewind(records);
    for (ssize_t size; done < count && (size = getdelim(&record, &capacity, 0, records)) > 0 && !record[size - 1];
         done++) {
        if (record[0] == RECORD_ASSEMBLY)
            pieces[done].assembly = make_free_standing(arena, record + 1);
        else
            pieces[done].failure = arena_format(arena, "LLVM cannot compile it: %s", record + 1);
    }
    free(record);
    return done;
}

// Gets at least one piece further.
static size_t run_child(Arena *arena, const Target *target, Compilation *pieces, size_t done, size_t count) {
    FILE *records = fdopen(memfd_create("compiled", MFD_CLOEXEC), "r");
    pid_t child = records ? fork() : -1;
    if (child == 0) {
        dup2(fileno(records), STDOUT_FILENO);
        compile_in_child(arena, target, pieces + done, count - done);
    }
    size_t reached = done;
    if (child < 0) {
        pieces[reached++].failure = arena_format(arena, "LLVM could not be started: %s", strerror(errno));
    } else {
        int status = 0;
        while (waitpid(child, &status, 0) < 0 && errno == EINTR)
            continue;
        reached = read_records(arena, records, pieces, done, count);
        if (reached < count && (status || reached == done))
            pieces[reached++].failure = "LLVM crashes or hangs when it compiles it";
    }
    if (records)
        fclose(records);
    return reached;
}

void compiler_compile(Arena *arena, const Target *target, Compilation *pieces, size_t count) {
    for (size_t done = 0; done < count;)
        done = run_child(arena, target, pieces, done, count);
}
