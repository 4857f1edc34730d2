#include "lit/expected.h"

#include "targets/port.h"

enum {
    HEADER_LINES = 2,
};

static const char PAST_THE_END[] = "it runs out of the function";
static const char DEFINES_GLOBAL[] = "the CHECK lines define a symbol that may be another global's";

// The directives before a function's label are not checked, so nothing says which syntax or mode its lines are in.
static const char MODE_FLAGS[] = "-x86-asm-syntax=intel -output-asm-variant=* *thumb-mode*";

static bool changes_mode(const char *setting) {
    return setting && text_matches_any(setting, MODE_FLAGS);
}

static const char *obstacle(const Function *function, const ExpectedCode *code) {
    if (!code->run->prefixes.count)
        return "the RUN line does not give llc's assembly to FileCheck; --llc checks it";
    if (!checks_are_generated(code->test))
        return "the CHECK lines are not generated, so they may leave out anything; --llc checks it";
    if (!code->block)
        return "the function has no CHECK lines for this RUN line";
    if (function->ir->linkage.is_private)
        return "the CHECK lines have the name of a private function, which is not its symbol";
    bool has_own_mode = changes_mode(map_get_string(&function->ir->attributes, "target-features"));
    VECTOR_EACH (flag, &code->run->flags)
        has_own_mode |= changes_mode(*flag);
    return has_own_mode ? "the CHECK lines leave out the directive that sets their syntax or instruction set" : NULL;
}

// The lines say nothing of the function's symbol, so it is made as the IR has it.
static void add_header(Text *assembly, const IrFunction *ir, const Target *target) {
    const char *name = ir->name;
    if (ir->linkage.binding != IR_BINDING_LOCAL)
        text_format(assembly, "%s \"%s\"; ", ir->linkage.binding == IR_BINDING_WEAK ? ".weak" : ".globl", name);
    if (ir->linkage.visibility)
        text_format(assembly, ".%s \"%s\"; ", ir->linkage.visibility, name);
    text_format(assembly, ".p2align %d\n.type \"%s\",STT_FUNC; \"%s\":\n",
                __builtin_ctzll(MAX(ir->linkage.alignment, (uint64_t)port_of(target)->code->alignment)), name, name);
}

// The test's line for one of the assembly.
static unsigned line_in_test(const CheckBlock *block, unsigned line) {
    bool is_check = line > HEADER_LINES && line - HEADER_LINES <= block->checks.count;
    return is_check ? block->checks.items[line - HEADER_LINES - 1].line : block->line;
}

// A local label, or a mark of where code or data starts.
static bool is_assemblers_own(const char *name) {
    return text_starts_with(name, ".L") || text_matches_wildcards(name, "$?") || text_matches_wildcards(name, "$?.*");
}

// Why a symbol cannot be taken for the IR's global of its name, or NULL.
static const char *ambiguity_of(const IrFunction *ir, const Symbol *symbol) {
    if (!*symbol->name || symbol->is_section || text_equal(symbol->name, ir->name))
        return NULL;
    // It may clash with one of the module's, or capture what other functions mean for a library.
    bool is_defined = symbol->section || symbol->common_alignment || symbol->binding == SYMBOL_LOCAL;
    if (is_defined && !is_assemblers_own(symbol->name))
        return DEFINES_GLOBAL;
    bool is_named = false;
    VECTOR_EACH (global, &ir->globals) {
        if (!text_equal(global->symbol, symbol->name))
            continue;
        if (is_defined)
            return DEFINES_GLOBAL;
        if (global->linkage.is_private)
            return "a CHECK line has the name of a private global, which is not its symbol";
        is_named = true;
    }
    // llc numbers the globals that have no name as it comes to them.
    return !is_named && !symbol->section && text_starts_with(symbol->name, "__unnamed_")
               ? "the CHECK lines leave out which unnamed global a symbol stands for"
               : NULL;
}

static Omission find_ambiguous_symbol(const IrFunction *ir, const CheckBlock *block, const Object *object) {
    VECTOR_EACH (symbol, &object->symbols) {
        const char *reason = ambiguity_of(ir, symbol);
        if (!reason)
            continue;
        VECTOR_EACH (check, &block->checks)
            if (strstr(check->pattern, symbol->name))
                return (Omission){reason, check->line};
        return (Omission){reason, block->line};
    }
    return (Omission){0};
}

static Omission assemble(Arena *arena, const Function *function, const ExpectedCode *code, Object **object) {
    Text assembly = {.arena = arena};
    add_header(&assembly, function->ir, code->target);
    Omission omission = checks_to_assembly(code->block, code->target, &assembly);
    if (omission.reason)
        return omission;
    text_format(&assembly, ".size \"%s\", .-\"%s\"\n", function->ir->name, function->ir->name);
    Diagnostics errors = {.arena = arena};
    *object = object_assemble(arena, code->target,
                              source_create(arena, code->test->path, assembly.data, assembly.length), &errors);
    if (!*object)
        return (Omission){arena_format(arena, "the CHECK lines cannot be read %s", errors.errors.items[0].message),
                          line_in_test(code->block, errors.errors.items[0].line)};
    (*object)->is_fragment = true;
    return find_ambiguous_symbol(function->ir, code->block, *object);
}

static bool starts_with_bits(Bits whole, Bits low) {
    bool agrees = whole.width >= low.width;
    for (unsigned done = 0; agrees && done < low.width; done += WORD_BITS)
        agrees = (whole.words[done / WORD_BITS] & bits_low_mask(low.width - done)) == low.words[done / WORD_BITS];
    return agrees;
}

static bool gives(const ConcreteStep *step, const Difference *difference) {
    VECTOR_EACH (access, &step->accesses)
        if (difference->is_in_memory && access->is_store && difference->address - access->address < access->size)
            return true;
    VECTOR_EACH (value, &step->results)
        if (!difference->is_in_memory && difference->actual.name &&
            starts_with_bits(value->bits, difference->actual.bits))
            return true;
    return false;
}

// Moves the steps to the test's lines. Returns that of the step at fault, or else of the last that gave the wrong
// value.
static unsigned place_steps(const CheckBlock *block, Counterexample *counterexample) {
    unsigned at_fault = 0;
    unsigned giving = block->line;
    VECTOR_EACH (step, &counterexample->machine) {
        step->line = line_in_test(block, step->line);
        at_fault = step->is_at_fault ? step->line : at_fault;
        giving = gives(step, &counterexample->difference) ? step->line : giving;
    }
    return at_fault ? at_fault : giving;
}

static void place_result(Job *job, unsigned line) {
    json_object_set_new(job->fields, "line", json_integer(line));
    json_object_set_new(job->fields, "column", json_integer(1));
}

static bool give_up(Job *job, Omission omission) {
    job->result = (Result){VERDICT_UNSUPPORTED, omission.reason, NULL};
    if (omission.line)
        place_result(job, omission.line);
    return true;
}

bool expected_prove(const Function *function, const ExpectedCode *code, const ProofOptions *options, Job *job) {
    Object *object = NULL;
    Omission omission = {obstacle(function, code), 0};
    if (!omission.reason)
        omission = assemble(job->arena, function, code, &object);
    if (omission.reason)
        return give_up(job, omission);
    IrFunction ir = *function->ir;
    Function unplaced = *function;
    ir.linkage.section = NULL;
    unplaced.ir = &ir;
    if (!function_prove(&unplaced, object, options, job))
        return false;
    if (job->result.verdict != VERDICT_WRONG)
        return true;
    if (strstr(job->result.reason, PAST_THE_END)) {
        json_object_clear(job->fields);
        return give_up(job, (Omission){"the CHECK lines leave out the end of the function",
                                       line_in_test(code->block, HEADER_LINES + (unsigned)code->block->checks.count)});
    }
    place_result(job,
                 job->result.counterexample ? place_steps(code->block, job->result.counterexample) : code->block->line);
    return true;
}
