// Why a line of `emit` matched no form. LLVM's assembler tells what is not modelled from what is misspelt: if it takes
// the line with some physical registers in place of the virtual ones, the instruction is real.
#include "rules/binding.h"

#include "base/child.h"
#include "machine/spelling.h"
#include "rules/parser.h"
#include "llvm/assembler.h"

#include <ctype.h>

enum {
    MOST_SPELLINGS = 256,
    LONGEST_LINE = 1000,
    MOST_STAND_INS = 7,
    MOST_FORMS_LISTED = 6,
    SECONDS_TO_ASSEMBLE = 5,
};

typedef struct {
    Rule *rule;
    const Line *line;
    const Target *target;
    Constants *constants;
    const char *text; // Of the whole source.
    const char *mnemonic;
    size_t mnemonic_offset;
    bool is_algebraic; // The line reads `d = name(a,b)`, and does not start with its mnemonic.
} Mismatch;

static void report(const Mismatch *mismatch, size_t offset, const char *message) {
    diagnostics_error(mismatch->line->diagnostics, (Position){mismatch->line->start.source, offset}, "%s", message);
    mismatch->rule->has_errors = true;
}

static const char *why_no_register(const Mismatch *mismatch, const char *name) {
    Arena *arena = mismatch->line->arena;
    size_t index = 0;
    const IrVariable *variable = rule_find_variable(mismatch->rule, name, &index);
    const Placement *placement = rule_find_placement(mismatch->rule, name);
    if (placement && placement->condition)
        return arena_format(arena, "%s is in the condition %s, and not in a register", name,
                            placement->condition->text);
    if (variable)
        return arena_format(arena, "no register holds %s, which is %s", name, type_format(arena, variable->type));
    Suggestion suggestion = {.word = name};
    VECTOR_EACH (virtual, mismatch->line->virtuals)
        if (strlen(name) > 2)
            suggestion_consider(&suggestion, (*virtual)->cell.name);
    return arena_format(arena, "undefined name %s%s", name, suggestion_text(arena, &suggestion));
}

// The offset of the first `%name` that is no register, or the end of the line. A `%` after an operand is a remainder.
static size_t find_unknown_name(const Mismatch *mismatch) {
    const Line *line = mismatch->line;
    for (size_t offset = line->start.offset; offset < line->end; offset++) {
        const char *rest = mismatch->text + offset;
        size_t length = text_word_length(rest + 1, "");
        unsigned number = 0;
        if (*rest != '%' || !length || match_virtual(line->virtuals, rest))
            continue;
        bool is_remainder = offset > line->start.offset && (text_is_word_character(rest[-1]) || rest[-1] == ')');
        bool is_physical =
            *mismatch->target->register_prefix && target_find_register(mismatch->target, rest + 1, length, &number);
        if (!is_remainder && !is_physical)
            return offset;
    }
    return line->end;
}

// A register of each size that a virtual register could stand for.
static StringList stand_ins(const Mismatch *mismatch, const RegisterClass *meant, bool is_exact, unsigned which) {
    StringList names = {0};
    uint64_t widths = 0;
    VECTOR_EACH (each, &mismatch->target->classes) {
        const RegisterClass *class = *each;
        uint64_t width = UINT64_C(1) << bits_needed(class->width);
        unsigned number = 1 + which % MOST_STAND_INS;
        if (!class->registers[number] || class->file->reserved >> number & 1)
            number = 1 + which % 3;
        const char *name = class->registers[number];
        if (class->file != meant->file || class->stride != meant->stride || class->offset != meant->offset || !name ||
            widths & width || (is_exact && class->width != meant->width))
            continue;
        widths |= width;
        VECTOR_PUSH(mismatch->line->arena, &names,
                    spelling_register(mismatch->line->arena, mismatch->target, class, number));
    }
    return names;
}

static bool mentions_constants(Constants *constants, const Expression *expression) {
    if (expression->kind == EXPRESSION_NAME)
        return constants_has(constants, expression->name.text);
    bool mentions = false;
    VECTOR_EACH (operand, &expression->operands)
        mentions |= mentions_constants(constants, *operand);
    return mentions;
}

// Counts the registers in the order in which they first appear, so that one name always gets one stand-in.
static unsigned rank_of(const Mismatch *mismatch, VirtualRegisterList *seen, VirtualRegister *virtual) {
    unsigned rank = 0;
    VECTOR_EACH (earlier, seen) {
        if (*earlier == virtual)
            return rank;
        rank += (*earlier)->home->file == virtual->home->file;
    }
    VECTOR_PUSH(mismatch->line->arena, seen, virtual);
    return rank;
}

// What may stand for the text at the offset, which is moved past it.
static StringList spell_next(const Mismatch *mismatch, size_t *offset, VirtualRegisterList *seen) {
    const Line *line = mismatch->line;
    const char *rest = mismatch->text + *offset;
    VirtualRegister *virtual = match_virtual(line->virtuals, rest);
    if (virtual) {
        *offset += strlen(virtual->cell.name);
        const View *view = match_view(mismatch->target, virtual, mismatch->text + *offset);
        *offset += view ? 1 + strlen(view->name) : 0;
        return stand_ins(mismatch, view ? view->class : virtual->home, view != NULL,
                         rank_of(mismatch, seen, virtual) + (view ? view->slot : 0));
    }
    size_t end = 0;
    bool may_be_immediate = *offset > line->start.offset && !text_is_word_character(rest[-1]);
    const Expression *immediate = may_be_immediate ? match_expression(line, *offset, true, &end) : NULL;
    bool is_symbolic = immediate && mentions_constants(mismatch->constants, immediate);
    StringList choices = {0};
    VECTOR_PUSH(line->arena, &choices, is_symbolic ? "1" : arena_string(line->arena, rest, 1));
    if (is_symbolic)
        VECTOR_PUSH(line->arena, &choices, "8"); // For an offset that must be aligned.
    *offset = is_symbolic ? end : *offset + 1;
    return choices;
}

static StringList spellings(const Mismatch *mismatch) {
    Arena *arena = mismatch->line->arena;
    StringList lines = {0};
    VECTOR_PUSH(arena, &lines, "");
    VirtualRegisterList seen = {0};
    for (size_t offset = mismatch->line->start.offset; offset < mismatch->line->end;) {
        StringList choices = spell_next(mismatch, &offset, &seen);
        StringList longer = {0};
        VECTOR_EACH (start, &lines)
            VECTOR_EACH (choice, &choices)
                if (longer.count < MOST_SPELLINGS)
                    VECTOR_PUSH(arena, &longer, arena_format(arena, "%s%s", *start, *choice));
        lines = longer;
    }
    return lines;
}

typedef enum {
    LLVM_ACCEPTS,
    LLVM_REJECTS_OPERANDS,
    LLVM_REJECTS_MNEMONIC,
} AssemblerAnswer;

// Directives and labels are never shown to the assembler, which would act on them.
static bool is_instruction(const char *text) {
    const char *after_word = text + text_word_length(text, ".$");
    after_word += strspn(after_word, " \t");
    bool is_label = after_word[0] == ':' && !isdigit((unsigned char)after_word[1]);
    return *text != '.' && *text != '#' && !strpbrk(text, ";\"") && !is_label && strlen(text) <= LONGEST_LINE;
}

static AssemblerAnswer assemble_spellings(const Mismatch *mismatch) {
    const Line *line = mismatch->line;
    if (!is_instruction(arena_string(line->arena, mismatch->text + line->start.offset, line->end - line->start.offset)))
        return LLVM_REJECTS_MNEMONIC;
    StringList lines = spellings(mismatch);
    Text all = {.arena = line->arena};
    VECTOR_EACH (each, &lines)
        text_format(&all, "%s\n", *each);
    Assembly assembly = assembler_assemble(line->arena, mismatch->target, text_string(&all));
    size_t rejected = 0;
    unsigned last = 0;
    VECTOR_EACH (error, &assembly.errors) {
        if (strstr(error->message, "mnemonic") ||
            (text_starts_with(error->message, "invalid instruction") && !strstr(error->message, "would fix")))
            return LLVM_REJECTS_MNEMONIC;
        // The instruction is real, and only misses the rest of its packet.
        if (strstr(error->message, "same packet") || strstr(error->message, "producer"))
            return LLVM_ACCEPTS;
        rejected += error->line != last;
        last = error->line;
    }
    return rejected < lines.count ? LLVM_ACCEPTS : LLVM_REJECTS_OPERANDS;
}

static void print_answer(void *mismatch) {
    printf("%c", '0' + assemble_spellings(mismatch));
    fflush(stdout);
}

// The assembler aborts on some lines, so it is asked in a process of its own.
static AssemblerAnswer ask_llvm(Mismatch *mismatch) {
    Child child = {.work = print_answer, .context = mismatch, .seconds = SECONDS_TO_ASSEMBLE};
    ChildResult result = child_run(mismatch->line->arena, &child);
    return result.succeeded && *result.output ? (AssemblerAnswer)(result.output[strlen(result.output) - 1] - '0')
                                              : LLVM_REJECTS_OPERANDS;
}

// The mnemonic up to its first dot, which is what forms are listed under.
static const char *stem_of(const Mismatch *mismatch) {
    return arena_string(mismatch->line->arena, mismatch->mnemonic, strcspn(mismatch->mnemonic, "."));
}

static const char *suggest_mnemonic(const Mismatch *mismatch) {
    Suggestion suggestion = {.word = stem_of(mismatch)};
    VECTOR_EACH (key, &mismatch->line->set->keys)
        suggestion_consider(&suggestion, *key);
    parser_suggest_clause(&suggestion);
    if (suggestion.best)
        suggestion.best =
            arena_format(mismatch->line->arena, "%s%s", suggestion.best, mismatch->mnemonic + strlen(suggestion.word));
    return suggestion_text(mismatch->line->arena, &suggestion);
}

typedef struct {
    const Line *line;
    Form *form;
} Compilation;

static void compile(void *context) {
    const Compilation *compilation = context;
    form_compile(compilation->line->set, compilation->form, compilation->line->diagnostics);
}

// An operand that is just a register with a suffix is spelt out.
static void append_piece(Text *text, const Line *line, const Piece *piece) {
    Form *only = piece->kind && piece->kind->alternatives.count == 1 ? piece->kind->alternatives.items[0] : NULL;
    bool is_compiled = only && diagnostics_try(line->diagnostics, compile, &(Compilation){line, only});
    const Piece *parts = is_compiled && only->pieces.count == 2 ? only->pieces.items : NULL;
    if (!piece->kind)
        text_append(text, piece->literal);
    else if (parts && parts[0].kind && parts[1].literal)
        text_format(text, "<%s>%s", parts[0].kind->name, parts[1].literal);
    else
        text_format(text, "<%s>", piece->kind->name);
}

// Such as `addl <rm>, <reg>`. Those that the rule's features allow come first.
static const char *list_forms(const Mismatch *mismatch, const FormList *forms) {
    const Line *line = mismatch->line;
    Text list = {.arena = line->arena};
    size_t listed = 0;
    for (int allowed = 1; allowed >= 0; allowed--) {
        VECTOR_EACH (form, forms) {
            if (listed == MOST_FORMS_LISTED || features_include(line->features, (*form)->features) != allowed)
                continue;
            text_append(&list, listed++ ? ", `" : "; its forms are `");
            VECTOR_EACH (piece, &(*form)->pieces)
                append_piece(&list, line, piece);
            text_append(&list, "`");
        }
    }
    text_append(&list, forms->count > MOST_FORMS_LISTED ? " and more" : "");
    return text_string(&list);
}

static void explain_operands(const Mismatch *mismatch, Match match, AssemblerAnswer answer, const FormList *forms) {
    const Line *line = mismatch->line;
    size_t unknown = find_unknown_name(mismatch);
    if (answer == LLVM_ACCEPTS) {
        const char *text =
            arena_string(line->arena, mismatch->text + line->start.offset, line->end - line->start.offset);
        if (!mismatch->rule->unsupported)
            mismatch->rule->unsupported =
                forms ? arena_format(line->arena, "this form of %s is not modelled: %s", mismatch->mnemonic, text)
                      : arena_format(line->arena, "the instruction %s is not modelled",
                                     *mismatch->mnemonic ? mismatch->mnemonic : text);
    } else if (unknown < line->end) {
        const char *name = arena_string(line->arena, mismatch->text + unknown,
                                        1 + text_word_length(mismatch->text + unknown + 1, "."));
        report(mismatch, unknown, why_no_register(mismatch, name));
    } else {
        size_t offset = match.furthest + strspn(mismatch->text + match.furthest, " \t");
        report(mismatch, forms ? MIN(offset, line->end) : line->start.offset,
               arena_format(line->arena, "the operands fit no form of %s%s",
                            *mismatch->mnemonic ? mismatch->mnemonic : "transfer",
                            forms ? list_forms(mismatch, forms) : ""));
    }
}

// The first name from the offset on that is followed by `(` and is no part of an immediate, or the end of the line.
static size_t find_call(const Mismatch *mismatch, size_t offset) {
    const char *text = mismatch->text;
    while (offset < mismatch->line->end) {
        size_t length = text_word_length(text + offset, ".");
        size_t end = offset + MAX(length, 1);
        if (isalpha((unsigned char)text[offset]) && text[end] == '(')
            return offset;
        if (text[offset] == '#')
            match_expression(mismatch->line, offset + 1, true, &end);
        offset = end;
    }
    return mismatch->line->end;
}

// It is the first word, except in an assignment. There it is the operation on the right, or else the one on the left,
// and a plain transfer has none.
static void find_mnemonic(Mismatch *mismatch) {
    const Line *line = mismatch->line;
    const char *start = mismatch->text + line->start.offset;
    size_t assignment = line->start.offset + strcspn(start, "=\n");
    mismatch->is_algebraic = mismatch->target->is_algebraic && line->start.offset + strcspn(start, "=(\n") < line->end;
    size_t offset = line->start.offset;
    size_t length = strcspn(start, " \t\n,:");
    if (mismatch->is_algebraic) {
        offset = find_call(mismatch, assignment);
        if (offset == line->end)
            offset = find_call(mismatch, line->start.offset);
        length = text_word_length(mismatch->text + offset, ".");
    }
    mismatch->mnemonic = text_lower_case(line->arena, mismatch->text + offset, MIN(length, line->end - offset));
    mismatch->mnemonic_offset = offset;
}

// If some form read the whole mnemonic, its last letters may be suffixes that the form has as holes.
static const FormList *find_forms(const Mismatch *mismatch, Match match) {
    const char *stem = stem_of(mismatch);
    bool was_read = match.furthest > mismatch->mnemonic_offset + strlen(mismatch->mnemonic);
    for (size_t length = strlen(stem); length > 0; length--) {
        const FormList *forms = map_get_span(&mismatch->line->set->forms_by_key, stem, length);
        if (forms || !was_read)
            return forms;
    }
    return NULL;
}

void rule_explain_mismatch(Rule *rule, const Line *line, Match match, Constants *constants) {
    Mismatch mismatch = {.rule = rule,
                         .line = line,
                         .target = rule->platform->target,
                         .constants = constants,
                         .text = line->start.source->text};
    find_mnemonic(&mismatch);
    const FormList *forms = find_forms(&mismatch, match);
    AssemblerAnswer answer = ask_llvm(&mismatch);
    // With no mnemonic at the front, the assembler blames the operands for everything.
    bool is_unknown = answer == LLVM_REJECTS_MNEMONIC ||
                      (mismatch.is_algebraic && answer != LLVM_ACCEPTS && find_unknown_name(&mismatch) == line->end);
    if (is_unknown && !forms && *mismatch.mnemonic)
        report(&mismatch, mismatch.mnemonic_offset,
               arena_format(line->arena, "unknown instruction '%s'%s", mismatch.mnemonic, suggest_mnemonic(&mismatch)));
    else if (!rule->is_incomplete) // Otherwise the names that the line uses may have been lost with a skipped line.
        explain_operands(&mismatch, match, answer, forms);
}
