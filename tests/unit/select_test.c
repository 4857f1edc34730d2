// Faults are planted in what the allocator produced for a loop and for joins, and in its hints. The proof must
// catch each one.
#include "fixture.h"

#include "function/modules.h"
#include "select/compile.h"

#include <stdlib.h>
#include <unistd.h>

static const char LOOP[] = "target triple = \"x86_64-unknown-linux-gnu\"\n"
                           "define i64 @sum(ptr %p, i64 %n, i64 %k) {\n"
                           "entry:\n"
                           "  br label %loop\n"
                           "loop:\n"
                           "  %i = phi i64 [ 0, %entry ], [ %next, %loop ]\n"
                           "  %s = phi i64 [ 1, %entry ], [ %more, %loop ]\n"
                           "  %at = getelementptr i64, ptr %p, i64 %i\n"
                           "  %x = load i64, ptr %at\n"
                           "  %y = xor i64 %x, %k\n"
                           "  %more = sub i64 %s, %y\n"
                           "  %next = add i64 %i, 1\n"
                           "  %goes_on = icmp ult i64 %next, %n\n"
                           "  br i1 %goes_on, label %loop, label %done\n"
                           "done:\n"
                           "  ret i64 %more\n"
                           "}\n";

// Each instruction of its code is needed.
static const char JOINS[] = "target triple = \"x86_64-unknown-linux-gnu\"\n"
                            "declare void @use(ptr, i64, i64)\n"
                            "define void @joins(ptr %p, i64 %a, i64 %b) {\n"
                            "entry:\n"
                            "  %slot = alloca i64\n"
                            "  %is_less = icmp ult i64 %a, %b\n"
                            "  br i1 %is_less, label %left, label %right\n"
                            "left:\n"
                            "  %x = load i64, ptr %p\n"
                            "  %y = xor i64 %x, %a\n"
                            "  br label %join\n"
                            "right:\n"
                            "  store i64 %a, ptr %p\n"
                            "  %z = sub i64 %a, %b\n"
                            "  br label %join\n"
                            "join:\n"
                            "  %first = phi i64 [ %x, %left ], [ %z, %right ]\n"
                            "  %second = phi i64 [ %y, %left ], [ 7, %right ]\n"
                            "  store i64 %b, ptr %slot\n"
                            "  call void @use(ptr %slot, i64 %first, i64 %second)\n"
                            "  ret void\n"
                            "}\n";

static const char PAIR[] = "target triple = \"x86_64-unknown-linux-gnu\"\n"
                           "declare void @use(ptr, ptr, i64)\n"
                           "define void @pair(i64 %a, i64 %b) {\n"
                           "entry:\n"
                           "  %one = alloca i64\n"
                           "  %two = alloca i64\n"
                           "  %is_less = icmp ult i64 %a, %b\n"
                           "  br i1 %is_less, label %left, label %join\n"
                           "left:\n"
                           "  br label %join\n"
                           "join:\n"
                           "  %least = phi i64 [ %a, %left ], [ %b, %entry ]\n"
                           "  call void @use(ptr %one, ptr %two, i64 %least)\n"
                           "  ret void\n"
                           "}\n";

// The sum is -0 if %a is +0 and the mode rounds downwards.
static const char STRICT[] = "target triple = \"x86_64-unknown-linux-gnu\"\n"
                             "define float @strict(float %a) strictfp {\n"
                             "  %sum = call float @llvm.experimental.constrained.fadd.f32(float %a, float -0.0,\n"
                             "    metadata !\"round.dynamic\", metadata !\"fpexcept.ignore\") strictfp\n"
                             "  ret float %sum\n"
                             "}\n";

typedef void Fault(Arena *arena, Compiled *compiled);

typedef struct {
    Arena *arena;
    Modules *modules;
    Fault *fault;
    const Compiled *given; // Code that is proved in place of the selector's, or NULL.
} Experiment;

static bool decide(void *context, Job *job) {
    const Experiment *experiment = context;
    Function function = modules_compiled_function(experiment->modules, job->index, job->arena, job->diagnostics);
    if (experiment->given)
        return compiled_prove(experiment->given, &function, job);
    Selector *selector = selector_create(job->arena, &(SelectorOptions){0});
    Compiled compiled = selector_compile(selector, job->arena, &function, NULL);
    if (compiled.problem)
        fatal("%s", compiled.problem);
    if (experiment->fault)
        experiment->fault(job->arena, &compiled);
    return compiled_prove(&compiled, &function, job);
}

static Verdict run_experiment(Arena *arena, const char *function, Fault *fault, const Compiled *given) {
    char path[] = "/tmp/select_test_XXXXXX";
    close(mkstemp(path));
    Diagnostics diagnostics = {.arena = arena};
    assert_true(files_write(path, function, &diagnostics));
    BatchOptions options = {.workers = 1, .timeout = 120};
    const char *paths[] = {path};
    ModulesOptions input = {.paths = {paths, 1, 1}, .batch = &options};
    Experiment experiment = {
        arena, modules_load(arena, &input, platforms_create(arena, &(StringList){0}, &diagnostics)), fault, given};
    Batch batch = {.options = &options, .decide = decide, .context = &experiment};
    batch.subjects = modules_subjects(experiment.modules, &batch.count);
    Report report;
    assert_true(report_begin(&report, &diagnostics, &(ReportOptions){.command = "select"}));
    batch_run(&batch, &report);
    Verdict verdict = 0;
    while (verdict < COUNT_OF(report.counts) && !report.counts[verdict])
        verdict++;
    report_finish(&report);
    modules_close(experiment.modules);
    unlink(path);
    return verdict;
}

static Verdict verdict_for(Arena *arena, const char *function, Fault *fault) {
    return run_experiment(arena, function, fault, NULL);
}

static void expect_verdict(Arena *arena, Fault *fault, Verdict verdict) {
    assert_int_equal(verdict_for(arena, LOOP, fault), verdict);
}

// The loop gets one more line, before its first.
static void insert_in_loop(Arena *arena, Compiled *compiled, const char *line) {
    const char *start = strchr(strstr(compiled->text, ".loop"), '\n') + 1;
    compiled->text = arena_format(arena, "%.*s\t%s\n%s", (int)(start - compiled->text), compiled->text, line, start);
}

// %p stays where it was passed.
static void overwrite_a_live_register(Arena *arena, Compiled *compiled) {
    insert_in_loop(arena, compiled, "movq %r11, %rdi");
}

// The first iteration is right.
static void spoil_later_iterations(Arena *arena, Compiled *compiled) {
    insert_in_loop(arena, compiled, "leaq 8(%rdi), %rdi");
    char *label = strstr(compiled->text, ".loop");
    while (label[-1] != '\n')
        label--;
    compiled->text =
        arena_format(arena, "%.*s\tleaq -8(%%rdi), %%rdi\n%s", (int)(label - compiled->text), compiled->text, label);
}

static void use_an_unsaved_register(Arena *arena, Compiled *compiled) {
    insert_in_loop(arena, compiled, "movq %rdi, %rbx");
}

static void use_a_free_register(Arena *arena, Compiled *compiled) {
    insert_in_loop(arena, compiled, "movq %rdi, %r11");
}

static void overwrite_the_return_address(Arena *arena, Compiled *compiled) {
    insert_in_loop(arena, compiled, "movq %rdi, (%rsp)");
}

static void sound_code_is_proved(void **state) {
    expect_verdict(*state, NULL, VERDICT_PROVED);
    expect_verdict(*state, use_a_free_register, VERDICT_PROVED);
}

static void faults_in_the_code_are_caught(void **state) {
    expect_verdict(*state, overwrite_a_live_register, VERDICT_WRONG);
    expect_verdict(*state, spoil_later_iterations, VERDICT_WRONG);
    expect_verdict(*state, use_an_unsaved_register, VERDICT_WRONG);
    expect_verdict(*state, overwrite_the_return_address, VERDICT_WRONG);
}

static const char *joined(Arena *arena, const StringList *lines) {
    Text text = {.arena = arena};
    VECTOR_EACH (line, lines)
        text_format(&text, "%s\n", *line);
    return text_string(&text);
}

static size_t chosen; // Which instruction to drop.

// Past the last one, it gives code that cannot be assembled.
static void drop_an_instruction(Arena *arena, Compiled *compiled) {
    StringList lines = text_split(arena, compiled->text, "\n");
    size_t seen = 0;
    VECTOR_EACH (line, &lines)
        if (**line == '\t' && (*line)[1] != '.' && seen++ == chosen)
            *line = "";
    compiled->text = arena_format(arena, "%s%s", joined(arena, &lines), chosen < seen ? "" : "none left\n");
}

// The last two records are those of the two phis, and each starts with its index.
static void exchange_hints(Arena *arena, Compiled *compiled) {
    StringList lines = text_split(arena, compiled->hints, "\n");
    for (size_t i = lines.count - 2; i < lines.count; i++)
        lines.items[i] = arena_format(arena, "\t.long\t%zu%s", lines.count - 1 - i, strchr(lines.items[i], ','));
    compiled->hints = joined(arena, &lines);
}

// The code then agrees with the exchanged hints after the join, but not before it.
static void exchange_hints_and_arguments(Arena *arena, Compiled *compiled) {
    const char *call = strstr(compiled->text, "\tcallq");
    compiled->text =
        arena_format(arena, "%.*s\txchgq %%rsi, %%rdx\n%s", (int)(call - compiled->text), compiled->text, call);
    exchange_hints(arena, compiled);
}

static void no_instruction_around_a_join_can_be_dropped(void **state) {
    assert_int_equal(verdict_for(*state, JOINS, NULL), VERDICT_PROVED);
    Verdict verdict = VERDICT_WRONG;
    for (chosen = 0; verdict != VERDICT_UNSUPPORTED; chosen++) {
        verdict = verdict_for(*state, JOINS, drop_an_instruction);
        assert_int_not_equal(verdict, VERDICT_PROVED);
    }
    assert_true(chosen > 12);
}

static void false_hints_decide_nothing(void **state) {
    assert_int_not_equal(verdict_for(*state, JOINS, exchange_hints), VERDICT_WRONG);
    assert_int_equal(verdict_for(*state, JOINS, exchange_hints_and_arguments), VERDICT_WRONG);
}

// Code for PAIR, with hints that describe it.
typedef struct {
    const char *before; // These lines go before the branch,
    const char *taken;  // on the way from %left,
    const char *after;  // and after the join.
    int one;            // The allocas' offsets from the stack pointer, which lies 24 below that on entry.
    int two;
    const char *blocks; // The hints for them.
} Story;

static Verdict verdict_for_story(Arena *arena, Story story) {
    Compiled compiled = {
        .preamble = "",
        .text =
            arena_format(arena,
                         ".globl pair\npair: subq $24, %%rsp; movq %%rsi, %%rdx; %s\n"
                         "cmpq %%rsi, %%rdi; jae .Ljoin; movq %%rdi, %%rdx; %s\n.Ljoin: %s\n"
                         ".Llater: leaq %d(%%rsp), %%rdi; leaq %d(%%rsp), %%rsi; callq use; addq $24, %%rsp; retq\n",
                         story.before, story.taken, story.after, story.one, story.two),
        .hints = arena_format(arena, ".section .hints.pair,\"\",@progbits\n.long 2, 2,%d, 3,%d, %s\n", 24 - story.one,
                              24 - story.two, story.blocks)};
    return run_experiment(arena, PAIR, NULL, &compiled);
}

#define PHI_IN_RDX "2,.Ljoin-pair,1, 0,0,0,64,1,2"

static void hints_excuse_no_wrong_code(void **state) {
    static const Story WRONG[] = {
        // An alloca overlaps the other, the return address, or the callee's frame, or is misaligned.
        {"", "", "", 0, 0, PHI_IN_RDX},
        {"", "", "", 0, 24, PHI_IN_RDX},
        {"", "", "", 0, -16, PHI_IN_RDX},
        {"", "", "", 0, 12, PHI_IN_RDX},
        // Only the half that is hinted is right.
        {"", "movl %edx, %edx", "", 0, 8, "2,.Ljoin-pair,1, 0,0,0,32,1,2"},
        // A register or a slot is said to hold a copy, and does so on one path.
        {"movq %rsi, %rcx", "", "movq %rcx, %rdx", 0, 8, "2,.Ljoin-pair,2, 0,0,0,64,1,2, 0,0,0,64,1,1"},
        {"movq %rsi, 16(%rsp)", "", "movq 16(%rsp), %rdx", 0, 8, "2,.Ljoin-pair,2, 0,0,0,64,1,2, 0,0,0,64,0,16"},
        // The phi is in a callee-saved register, or in the place of the return address.
        {"movq %rsi, %rbx", "movq %rdi, %rbx", "", 0, 8, "2,.Ljoin-pair,2, 0,0,0,64,1,2, 0,0,0,64,1,3"},
        {"movq %rsi, 24(%rsp)", "movq %rdi, 24(%rsp)", "", 0, 8, "2,.Ljoin-pair,2, 0,0,0,64,1,2, 0,0,0,64,0,24"},
        // One path avoids the join.
        {"", "addq $24, %rsp; retq", "", 0, 8, PHI_IN_RDX},
        {"", "incq %rdx; jmp .Llater", "nop", 0, 8, PHI_IN_RDX},
        // The join is said to come again after the fault.
        {"", "", "incq %rdx", 0, 8, PHI_IN_RDX ", 2,.Llater-pair,1, 0,0,0,64,1,2"},
    };
    assert_int_equal(verdict_for_story(*state, (Story){"", "", "", 0, 8, PHI_IN_RDX}), VERDICT_PROVED);
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        Verdict verdict = verdict_for_story(*state, WRONG[i]);
        assert_true(verdict == VERDICT_WRONG || verdict == VERDICT_UNKNOWN);
    }
}

// So many hints would cut a function that has no calls or loops.
static void hints_hide_no_rounding_mode(void **state) {
    Compiled compiled = {.preamble = "",
                         .text = ".globl strict\nstrict: retq\n",
                         .hints = ".section .hints.strict,\"\",@progbits\n.long 0, 0,1,0, 0,2,0, 0,3,0, 0,4,0\n"};
    assert_int_equal(run_experiment(*state, STRICT, NULL, &compiled), VERDICT_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(sound_code_is_proved),
        TEST(faults_in_the_code_are_caught),
        TEST(no_instruction_around_a_join_can_be_dropped),
        TEST(false_hints_decide_nothing),
        TEST(hints_excuse_no_wrong_code),
        TEST(hints_hide_no_rounding_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
