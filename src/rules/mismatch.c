// Why a line of `emit` matched no form. LLVM's assembler tells what is not modelled from what is misspelt: if it takes
// the line with some physical registers in place of the virtual ones, the instruction is real.
#include "rules/binding.h"

#include "base/text.h"
#include "rules/parser.h"
#include "llvm/assembler.h"

#include <ctype.h>

enum {
    MOST_SPELLINGS = 256,
    MOST_FORMS_LISTED = 6,
};

typedef struct {
    Rule *rule;
    const Line *line;
    const Target *target;
    Constants *constants;
    const char *text; // Of the whole source.
    const char *mnemonic;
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
        const char *name = class->registers[1 + which % 3];
        if (class->file != meant->file || class->stride != meant->stride || class->offset != meant->offset || !name ||
            widths & width || (is_exact && class->width != meant->width))
            continue;
        widths |= width;
        VECTOR_PUSH(mismatch->line->arena, &names,
                    arena_format(mismatch->line->arena, "%s%s", mismatch->target->register_prefix, name));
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

// What may stand for the text at the offset, which is moved past it.
static StringList spell_next(const Mismatch *mismatch, size_t *offset, unsigned *registers) {
    const Line *line = mismatch->line;
    const char *rest = mismatch->text + *offset;
    const VirtualRegister *virtual = match_virtual(line->virtuals, rest);
    if (virtual) {
        *offset += strlen(virtual->cell.name);
        const View *view = match_view(mismatch->target, virtual, mismatch->text + *offset);
        *offset += view ? 1 + strlen(view->name) : 0;
        return stand_ins(mismatch, view ? view->class : virtual->home, view != NULL, (*registers)++);
    }
    size_t end = 0;
    bool may_be_immediate = *offset > line->start.offset && !text_is_word_character(rest[-1]);
    const Expression *immediate = may_be_immediate ? match_expression(line, *offset, true, &end) : NULL;
    bool is_symbolic = immediate && mentions_constants(mismatch->constants, immediate);
    StringList choices = {0};
    VECTOR_PUSH(line->arena, &choices, is_symbolic ? "1" : arena_string(line->arena, rest, 1));
    *offset = is_symbolic ? end : *offset + 1;
    return choices;
}

static StringList spellings(const Mismatch *mismatch) {
    Arena *arena = mismatch->line->arena;
    StringList lines = {0};
    VECTOR_PUSH(arena, &lines, "");
    unsigned registers = 0;
    for (size_t offset = mismatch->line->start.offset; offset < mismatch->line->end;) {
        StringList choices = spell_next(mismatch, &offset, &registers);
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
} Opinion;

// Directives and labels are never shown to the assembler, which would act on them.
static Opinion ask_llvm(const Mismatch *mismatch) {
    const Line *line = mismatch->line;
    const char *text = arena_string(line->arena, mismatch->text + line->start.offset, line->end - line->start.offset);
    if (*text == '.' || *text == '#' || strpbrk(text, ";\"") || text[strlen(mismatch->mnemonic)] == ':' ||
        strlen(text) > 1000)
        return LLVM_REJECTS_MNEMONIC;
    StringList lines = spellings(mismatch);
    Text all = {.arena = line->arena};
    VECTOR_EACH (each, &lines)
        text_format(&all, "%s\n", *each);
    Assembly assembly = assembler_assemble(line->arena, mismatch->target, text_string(&all));
    size_t rejected = 0;
    unsigned last = 0;
    VECTOR_EACH (error, &assembly.errors) {
        if (strstr(error->message, "mnemonic") || text_starts_with(error->message, "invalid instruction"))
            return LLVM_REJECTS_MNEMONIC;
        rejected += error->line != last;
        last = error->line;
    }
    return rejected < lines.count ? LLVM_ACCEPTS : LLVM_REJECTS_OPERANDS;
}

static const char *suggest_mnemonic(const Mismatch *mismatch) {
    Suggestion suggestion = {.word = mismatch->mnemonic};
    VECTOR_EACH (key, &mismatch->line->set->keys)
        suggestion_consider(&suggestion, *key);
    parser_suggest_clause(&suggestion);
    return suggestion_text(mismatch->line->arena, &suggestion);
}

// Such as `addl <rm>, <reg>`.
static const char *list_forms(const Mismatch *mismatch, const FormList *forms) {
    Text list = {.arena = mismatch->line->arena};
    for (size_t i = 0; i < forms->count && i < MOST_FORMS_LISTED; i++) {
        text_append(&list, i ? ", `" : "; its forms are `");
        VECTOR_EACH (piece, &forms->items[i]->pieces)
            text_format(&list, piece->literal ? "%s" : "<%s>", piece->literal ? piece->literal : piece->kind->name);
        text_append(&list, "`");
    }
    text_append(&list, forms->count > MOST_FORMS_LISTED ? " and more" : "");
    return text_string(&list);
}

static void explain_operands(const Mismatch *mismatch, Match match, Opinion opinion, const FormList *forms) {
    const Line *line = mismatch->line;
    size_t unknown = find_unknown_name(mismatch);
    if (opinion == LLVM_ACCEPTS) {
        const char *text =
            arena_string(line->arena, mismatch->text + line->start.offset, line->end - line->start.offset);
        if (!mismatch->rule->unsupported)
            mismatch->rule->unsupported =
                forms ? arena_format(line->arena, "this form of %s is not modelled: %s", mismatch->mnemonic, text)
                      : arena_format(line->arena, "the instruction %s is not modelled", mismatch->mnemonic);
    } else if (unknown < line->end) {
        const char *name = arena_string(line->arena, mismatch->text + unknown,
                                        1 + text_word_length(mismatch->text + unknown + 1, "."));
        report(mismatch, unknown, why_no_register(mismatch, name));
    } else {
        size_t offset = match.furthest + strspn(mismatch->text + match.furthest, " \t");
        report(mismatch, forms ? MIN(offset, line->end) : line->start.offset,
               arena_format(line->arena, "the operands fit no form of %s%s", mismatch->mnemonic,
                            forms ? list_forms(mismatch, forms) : ""));
    }
}

void rule_explain_mismatch(Rule *rule, const Line *line, Match match, Constants *constants) {
    const char *text = line->start.source->text;
    const char *start = text + line->start.offset;
    char *mnemonic = arena_string(line->arena, start, strcspn(start, " \t\n,:"));
    for (char *letter = mnemonic; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    Mismatch mismatch = {rule, line, rule->platform->target, constants, text, mnemonic};
    const FormList *forms = map_get_string(&line->set->forms_by_key, mnemonic);
    Opinion opinion = ask_llvm(&mismatch);
    if (opinion == LLVM_REJECTS_MNEMONIC && !forms)
        report(&mismatch, line->start.offset,
               arena_format(line->arena, "unknown instruction '%s'%s", mnemonic, suggest_mnemonic(&mismatch)));
    else if (!rule->is_incomplete) // Otherwise the names that the line uses may have been lost with a skipped line.
        explain_operands(&mismatch, match, opinion, forms);
}
