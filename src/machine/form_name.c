#include "machine/form_name.h"

#include "base/text.h"

enum {
    DEEPEST_OPERAND = 32,
};

void form_enter(const InstructionSet *set, Form *form, unsigned depth, Diagnostics *diagnostics) {
    Position position = form->definition.statement->position;
    if (depth > DEEPEST_OPERAND)
        diagnostics_fail(diagnostics, position, "operands are nested more than %d deep", DEEPEST_OPERAND);
    form_compile(set, form, diagnostics);
    VECTOR_EACH (piece, &form->pieces)
        if (piece->kind && piece->kind->is == OPERAND_SYNTAX && !piece->kind->alternatives.count)
            diagnostics_fail(diagnostics, position, "the operand '%s' has no syntax", piece->name.text);
}

static Form *plainest_alternative(const OperandKind *kind) {
    VECTOR_EACH (alternative, &kind->alternatives)
        if (!*(*alternative)->definition.text)
            return *alternative;
    return kind->alternatives.items[0];
}

static void write_name(Text *name, const InstructionSet *set, Form *form, unsigned depth, Diagnostics *diagnostics) {
    form_enter(set, form, depth, diagnostics);
    VECTOR_EACH (piece, &form->pieces) {
        if (piece->literal)
            text_append(name, piece->literal);
        else if (piece->kind->is == OPERAND_SYNTAX)
            write_name(name, set, plainest_alternative(piece->kind), depth + 1, diagnostics);
        else
            text_append(name, piece->kind->class ? piece->kind->name : "imm");
    }
}

const char *form_name(Arena *arena, const InstructionSet *set, Form *form, Diagnostics *diagnostics) {
    Text name = {.arena = arena};
    write_name(&name, set, form, 0, diagnostics);
    return text_string(&name);
}
