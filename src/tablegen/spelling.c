// operands_spell: an operand is spelt by the function of semantics/dag/ that is named after its PrintMethod.
#include "tablegen/operands.h"

#include "targets/mode.h"

#include <ctype.h>

// A register is its text, no register is "", and an immediate is its bits.
static Value part_value(Operands *operands, const Slot *slot, size_t index) {
    Selection *selection = operands->selection;
    if (slot->text)
        return value_string(slot->text);
    if (slot->tied && index == slot->tied_part)
        return value_string(slot->tied->text);
    Emitted part = slot->parts.items[index];
    if (part.kind == EMITTED_IMMEDIATE)
        return value_bits(part.bits);
    if (part.kind == EMITTED_RECORD) {
        selection->unlike_rule = part.record ? "it names a physical register" : selection->unlike_rule;
        return value_string(part.record ? arena_format(selection->arena, "%s%s",
                                                       selection->backend->platform->target->register_prefix,
                                                       record_text(selection->arena, part.record, "AsmName"))
                                        : "");
    }
    return value_string(operands_hold(operands, operands_part_record(selection, slot, index), part));
}

// The arguments of a template come first.
static const char *spell_slot(Operands *operands, const Slot *slot) {
    Selection *selection = operands->selection;
    ValueList arguments = {0};
    const char *method =
        selection_template(selection, record_text(selection->arena, slot->record, "PrintMethod"), &arguments);
    if (!*method || (slot->class && text_equal(method, "printOperand")))
        return value_to_string(&selection->interpreter, part_value(operands, slot, 0));
    for (size_t i = 0; i < MAX(slot->parts.count, 1); i++)
        VECTOR_PUSH(selection->arena, &arguments, part_value(operands, slot, i));
    selection->operand = slot;
    selection_call(selection, "check_operand", NULL, 0);
    if (slot->parts.count == 1 && slot->parts.items[0].kind == EMITTED_IMMEDIATE)
        selection_call(selection, "check_immediate", &VECTOR_LAST(&arguments), 1);
    const char *printer = selection_overload(selection, method, arguments.count);
    Value text = selection_call(selection, printer, arguments.items, arguments.count);
    if (text.kind == VALUE_NOTHING)
        selection_decline(selection, "the operand printer %s is not modelled", method);
    return value_to_string(&selection->interpreter, text);
}

// The text of an expansion has the operands' places in their lists for names.
static const Slot *slot_named(Operands *operands, const char *name, size_t length) {
    if (length == 1 && isdigit((unsigned char)*name) && (size_t)(*name - '0') < operands->slots.count)
        return &operands->slots.items[*name - '0'];
    VECTOR_EACH (slot, &operands->slots)
        if (strlen(slot->name) == length && strncmp(slot->name, name, length) == 0)
            return slot;
    selection_decline(operands->selection, "the AsmString of %s has an operand that is not understood",
                      operands->record->name);
}

// template = ("\" character | "$$" | "$" name | "${" name "}" | character)*
static const char *fill_in(Operands *operands, const char *template) {
    Text text = {.arena = operands->selection->arena};
    for (const char *at = template; *at;) {
        bool is_escaped = (*at == '\\' && at[1]) || text_starts_with(at, "$$");
        if (is_escaped || *at != '$') {
            text_append_span(&text, at + is_escaped, 1);
            at += 1 + is_escaped;
            continue;
        }
        bool is_braced = at[1] == '{';
        at += 1 + is_braced;
        size_t length = is_braced ? strcspn(at, "}") : text_word_length(at, "");
        text_append(&text, spell_slot(operands, slot_named(operands, at, length)));
        at += length + (is_braced && at[length]);
    }
    return text_string(&text);
}

static const char *spell_pseudo(Operands *operands, const char *mnemonic) {
    Text text = {.arena = operands->selection->arena};
    VECTOR_EACH (slot, &operands->slots) {
        const char *spelt = slot->tied && slot->class && !slot->is_output ? "" : spell_slot(operands, slot);
        if (*spelt)
            text_separate(&text, ", ");
        text_append(&text, spelt);
    }
    return arena_format(text.arena, "%s %s", mnemonic, text_string(&text));
}

const char *operands_spell(Operands *operands) {
    Selection *selection = operands->selection;
    const char *name = operands->record->name;
    const char *pseudo = arena_format(selection->arena, "pseudo_%s", name);
    const char *key = text_lower_case(selection->arena, pseudo, strlen(pseudo));
    if (map_get_string(&selection->backend->platform->instructions->forms_by_key, key))
        return spell_pseudo(operands, pseudo);
    const char *template = record_text(selection->arena, operands->record, "AsmString");
    template += strspn(template, " \t");
    const Value *expansion = backend_look_up(selection->backend, "expansions", name);
    if (expansion)
        template = expansion->string;
    else if (record_number(operands->record, "isPseudo") || !*template || strchr("#.@", *template) ||
             strchr(template, '\n') || record_number(operands->record, "usesCustomInserter"))
        selection_decline(selection, "the pseudo-instruction %s is not modelled", name);
    Value prefix = selection_call(selection, "instruction_prefix", NULL, 0);
    const char *text = arena_format(selection->arena, "%s%s", prefix.kind == VALUE_STRING ? prefix.string : "",
                                    fill_in(operands, backend_first_variant(selection->arena, template)));
    const ModePort *mode = mode_in_use(selection->backend->platform->target, selection->features);
    return mode ? mode->plain_text(selection->arena, text) : text;
}
