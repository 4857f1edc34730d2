#include "machine/spelling.h"

RegisterRef spelling_resolve(const Spelling *spelling, RegisterRef reference) {
    if (!reference.virtual)
        return reference;
    const unsigned *number = map_get(&spelling->numbers, reference.virtual);
    unsigned slots = reference.virtual->home->stride / reference.class->stride;
    return (RegisterRef){reference.class, NULL, reference.number + (number ? *number : 0) * slots};
}

void spelling_append(Spelling *spelling, const Target *target, const Operand *operand) {
    if (operand->form) {
        for (size_t i = 0; i < operand->form->pieces.count; i++) {
            const char *literal = operand->form->pieces.items[i].literal;
            if (literal)
                text_append(&spelling->text, literal);
            else
                spelling_append(spelling, target, operand->holes[i]);
        }
    } else if (operand->expression) {
        text_append(&spelling->text, spelling->immediate(spelling->context, spelling->text.arena, operand));
    } else {
        RegisterRef reference = spelling_resolve(spelling, operand->reference);
        const char *name =
            reference.number < MOST_REGISTERS_IN_CLASS ? reference.class->registers[reference.number] : NULL;
        text_format(&spelling->text, "%s%s", target->register_prefix, name ? name : "?");
    }
}
