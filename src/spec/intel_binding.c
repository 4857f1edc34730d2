#include "spec/intel_binding.h"

#include "base/text.h"
#include "spec/datum.h"
#include "spec/document.h"

#include <ctype.h>
#include <stdlib.h>

// Where a rule puts a parameter: in the operand with that number, from 1, or in the register with that name.
typedef struct {
    const char *parameter;
    const char *place;
    unsigned low;
    unsigned width; // Or 0 for that of its type.
    bool is_output; // It is a pointer, through which the intrinsic stores what the place gets.
} OperandPlacement;

// What is NULL is left as the guide has it.
typedef struct {
    const char *entries;
    const char *instructions;
    const char *form;
    const char *respelling;
    const char *result;
    const char *all_ones;
    const char *domain;
    const char *changes;
    VECTOR(OperandPlacement) placements;
} BindingRule;

struct BindingRules {
    VECTOR(BindingRule) rules;
};

typedef enum {
    SORT_VECTOR,
    SORT_MASK,
    SORT_INTEGER,
    SORT_POINTER,
    SORT_IMMEDIATE,
} OperandSort;

// Something in the line of assembly that can take a parameter.
typedef struct {
    OperandSort sort;
    unsigned operand; // From 1, or 0 for a write mask.
    RegisterRef reference;
    Term *value; // Of an immediate.
    bool is_taken;
} OperandSlot;

typedef struct {
    Arena *arena;
    Pairing *pairing;
    IntelInstruction instruction;
    BindingRule rule;
    bool is_evex;
    unsigned assignments; // Two, and with AVX-512 a third for the upper sixteen vectors.
    unsigned assignment;
    VECTOR(OperandSlot) slots;
    StringList operands; // As AT&T syntax writes them.
    IntelBinding binding;
} IntrinsicBinder;

// These are clear of the registers that instructions use without naming them. The two assignments are disjoint, so that
// a definition cannot hide its use of a fixed register behind an operand.
static const unsigned GENERAL_REGISTERS[][5] = {{3, 6, 7, 8, 9}, {10, 11, 12, 13, 14}};

static unsigned number_in(const char *text) {
    return (unsigned)MIN(strtoul(text + strcspn(text, "0123456789"), NULL, 10), WIDEST_DATUM);
}

const BindingRules *intel_read_rules(Arena *arena, Diagnostics *diagnostics) {
    xmlDoc *document = document_read_notes(arena, "intel-bindings", diagnostics);
    if (!document)
        return NULL;
    BindingRules *all = ARENA_NEW(arena, BindingRules);
    DOCUMENT_EACH (node, xmlDocGetRootElement(document), "binding") {
        BindingRule rule = {
            xml_attribute(arena, node, "entries", "*"), xml_attribute(arena, node, "instructions", "*"),
            xml_attribute(arena, node, "form", NULL),   xml_attribute(arena, node, "respell", NULL),
            xml_attribute(arena, node, "result", NULL), xml_attribute(arena, node, "all-ones", NULL),
            xml_attribute(arena, node, "when", NULL),   .changes = xml_attribute(arena, node, "changes", "")};
        DOCUMENT_EACH (child, node, "parameter")
            VECTOR_PUSH(arena, &rule.placements,
                        (OperandPlacement){xml_attribute(arena, child, "name", ""),
                                           xml_attribute(arena, child, "in", ""),
                                           number_in(xml_attribute(arena, child, "low", "")),
                                           number_in(xml_attribute(arena, child, "width", "")),
                                           xml_attribute(arena, child, "output", NULL) != NULL});
        VECTOR_PUSH(arena, &all->rules, rule);
    }
    xmlFreeDoc(document);
    return all;
}

// A `*` stands for the guide's own operands.
static const char *replace_form(Arena *arena, const char *form, const char *replacement) {
    const char *star = replacement ? strchr(replacement, '*') : NULL;
    if (!star)
        return replacement ? replacement : form;
    return arena_format(arena, "%.*s%s%s", (int)(star - replacement), replacement, form, star + 1);
}

// All the rules that apply, as one.
static BindingRule gather_rules(Arena *arena, const BindingRules *all, const char *name, IntelInstruction instruction) {
    BindingRule sum = {.form = instruction.form, .result = "1", .all_ones = "", .domain = "1", .changes = ""};
    VECTOR_EACH (rule, &all->rules) {
        if (!text_matches_any(name, rule->entries) || !text_matches_any(instruction.mnemonic, rule->instructions))
            continue;

        sum.form = replace_form(arena, sum.form, rule->form);
        sum.all_ones = rule->all_ones ? rule->all_ones : sum.all_ones;
        sum.domain = rule->domain ? rule->domain : sum.domain;
        sum.changes = arena_format(arena, "%s %s", sum.changes, rule->changes);
        sum.respelling = rule->respelling ? rule->respelling : sum.respelling;
        sum.result = rule->result ? rule->result : sum.result;
        VECTOR_EACH (placement, &rule->placements)
            VECTOR_PUSH(arena, &sum.placements, *placement);
    }
    return sum;
}

unsigned parameter_width(const Parameter *parameter) {
    const char *type = parameter->type;
    if (strchr(type, '*') || strstr(type, "long long") || strstr(type, "size_t"))
        return 64;
    if (strstr(type, "__m") || strstr(type, "__int"))
        return number_in(type);
    return strstr(type, "char") ? 8 : strstr(type, "short") ? 16 : strstr(type, "void") ? 0 : 32;
}

unsigned parameter_lane_width(const Parameter *parameter) {
    if (strstr(parameter->type, "__mmask"))
        return 1;
    return strstr(parameter->type, "__m") ? MIN(number_in(parameter->element), WORD_BITS) : 0;
}

static OperandSort sort_of(const Parameter *parameter) {
    return strchr(parameter->type, '*')            ? SORT_POINTER
           : text_equal(parameter->element, "IMM") ? SORT_IMMEDIATE
           : strstr(parameter->type, "__mmask")    ? SORT_MASK
           : strstr(parameter->type, "__m")        ? SORT_VECTOR
                                                   : SORT_INTEGER;
}

static void refuse(IntrinsicBinder *binder, const char *format, const char *subject) {
    if (!binder->binding.problem)
        binder->binding.problem = arena_format(binder->arena, format, subject);
}

// Returns the register as it is written.
static const char *add_register(IntrinsicBinder *binder, OperandSort sort, unsigned operand, const char *class_name,
                                unsigned number) {
    RegisterRef reference = {target_class(binder->pairing->line.set->target, class_name), NULL, number};
    if (!reference.class || !reference.class->registers[number]) {
        refuse(binder, "the target has no registers of the kind `%s`", class_name);
        return "";
    }
    VECTOR_PUSH(binder->arena, &binder->slots, (OperandSlot){sort, operand, .reference = reference});
    return registers_name(&binder->pairing->ours->registers, reference);
}

// Only AVX-512 reaches the upper sixteen registers, which matters to a draft.
static const char *add_vector(IntrinsicBinder *binder, const char *kind, unsigned operand) {
    bool is_any = binder->is_evex || text_equal(kind, "zmm");
    const char *class = text_equal(kind, "mm") ? "mmx" : is_any ? kind : arena_format(binder->arena, "%s_low", kind);
    return add_register(binder, SORT_VECTOR, operand, class,
                        operand + (*kind == 'm' ? binder->assignment % 2 * 4 : binder->assignment * 8));
}

static const char *add_immediate(IntrinsicBinder *binder, const char *name, unsigned width) {
    const char *control = binder->instruction.control;
    Term *value = control ? term_number(binder->pairing->terms, width, strtol(control, NULL, 10))
                          : pairing_add_variable(binder->pairing, name, width);
    constants_define(binder->pairing->constants, name, value);
    VECTOR_PUSH(binder->arena, &binder->slots, (OperandSlot){SORT_IMMEDIATE, .value = value});
    return control ? control : name;
}

static const char *add_operand(IntrinsicBinder *binder, const char *kind, unsigned operand) {
    Arena *arena = binder->arena;
    unsigned general = GENERAL_REGISTERS[binder->assignment % 2][operand - 1];
    if (text_equal(kind, "imm8"))
        return arena_format(arena, "$%s", add_immediate(binder, "imm8", 8));
    if (text_equal(kind, "k"))
        return add_register(binder, SORT_MASK, operand, "kreg", operand + (binder->assignment ? 4 : 1));
    if (text_ends_with(kind, "mm"))
        return add_vector(binder, kind, operand);
    // A byte or a word goes into a vector from a register of 32 bits.
    if (kind[0] == 'r' && number_in(kind) < 32 && text_matches_wildcards(binder->rule.form, "?mm*"))
        kind = "r32";
    if (kind[0] == 'r')
        return add_register(binder, SORT_INTEGER, operand, arena_format(arena, "g%s", kind), general);
    if (kind[0] == 'm' && isdigit((unsigned char)kind[1]))
        return arena_format(arena, "(%s)", add_register(binder, SORT_POINTER, operand, "gr64", general));
    if (!text_matches_wildcards(kind, "vm???")) {
        refuse(binder, "operands of the kind `%s` are not understood", kind);
        return "";
    }
    const char *base = add_register(binder, SORT_POINTER, operand, "gr64", general);
    const char *index = add_vector(binder, arena_format(arena, "%cmm", kind[4]), operand);
    return arena_format(arena, "(%s,%s,%s)", base, index, add_immediate(binder, "scale", 4));
}

static void add_operands(IntrinsicBinder *binder) {
    Arena *arena = binder->arena;
    StringList operands = text_split(arena, binder->rule.form, ",");
    operands.count -= binder->rule.respelling && text_ends_with(binder->rule.form, "imm8");
    for (unsigned i = 0; i < operands.count; i++) {
        StringList words = text_split(arena, operands.items[i], " ");
        if (!i && words.count == 1 && text_equal(binder->rule.all_ones, "mask"))
            VECTOR_PUSH(arena, &words, "{k}");
        bool zeroes = words.count == 2 && text_equal(words.items[1], "{z}");
        bool is_masked = zeroes || (words.count == 2 && text_equal(words.items[1], "{k}"));
        if (i >= COUNT_OF(*GENERAL_REGISTERS) || words.count != 1U + is_masked) {
            refuse(binder, "the operand `%s` is not understood", operands.items[i]);
            return;
        }
        const char *mask =
            is_masked ? arena_format(arena, " {%s}",
                                     add_register(binder, SORT_MASK, 0, "kreg_mask", binder->assignment ? 7 : 1))
                      : "";
        VECTOR_PUSH(
            arena, &binder->operands,
            arena_format(arena, "%s%s%s", add_operand(binder, words.items[0], i + 1), mask, zeroes ? " {z}" : ""));
    }
}

// AT&T's mnemonic may end with the size of a general register.
static void match_assembly(IntrinsicBinder *binder) {
    const char *given = binder->instruction.mnemonic;
    StringList starts = text_split(binder->arena, binder->rule.respelling ? binder->rule.respelling : "", " ");
    bool is_respelt = starts.count == 2 && text_starts_with(given, starts.items[0]);
    char *mnemonic = arena_format(binder->arena, "%s%s", is_respelt ? starts.items[1] : "",
                                  given + (is_respelt ? strlen(starts.items[0]) : 0));
    mnemonic = text_lower_case(binder->arena, mnemonic, strlen(mnemonic));
    Text operands = {.arena = binder->arena};
    for (size_t i = binder->operands.count; i-- > 0;) {
        text_separate(&operands, ", ");
        text_append(&operands, binder->operands.items[i]);
    }
    const char *plain = arena_format(binder->arena, "%s %s", mnemonic, text_string(&operands));
    StringList spellings = {0};
    if (pairing_match(binder->pairing, plain))
        VECTOR_PUSH(binder->arena, &spellings, plain);
    VECTOR_EACH (slot, &binder->slots) {
        if (slot->sort != SORT_INTEGER)
            continue;
        char suffix = "bwlq"[__builtin_ctz(slot->reference.class->width / 8)];
        const char *sized = arena_format(binder->arena, "%s%c %s", mnemonic, suffix, text_string(&operands));
        if (!text_list_contains(&spellings, sized) && pairing_match(binder->pairing, sized))
            VECTOR_PUSH(binder->arena, &spellings, sized);
    }
    size_t chosen = binder->instruction.variant / binder->assignments;
    binder->binding.variants = binder->assignments * (unsigned)spellings.count;
    pairing_match(binder->pairing, chosen < spellings.count ? spellings.items[chosen] : plain);
}

// The slot of an operand's number, or else one for the register of that name.
static OperandSlot *slot_at(IntrinsicBinder *binder, const char *place, OperandSort sort) {
    VECTOR_EACH (slot, &binder->slots)
        if (isdigit((unsigned char)*place) && slot->operand == number_in(place) && slot->sort == sort)
            return slot;
    OperandSlot named = {sort, .reference = pairing_register(binder->pairing, place, strlen(place))};
    return named.reference.class ? arena_copy(binder->arena, &named, sizeof named) : NULL;
}

static void bind_parameter(IntrinsicBinder *binder, const Parameter *parameter, OperandSlot *slot, unsigned low,
                           unsigned width) {
    Terms *terms = binder->pairing->terms;
    unsigned type_width = parameter_width(parameter);
    width = width ? width : type_width;
    bool is_loaded = slot && slot->sort != sort_of(parameter);
    if (!slot || !width || (is_loaded ? width % 8 : !slot->value && low + width > slot->reference.class->stride)) {
        refuse(binder, "the instruction has no operand for the parameter `%s`", parameter->name);
        return;
    }
    slot->is_taken = true;
    Term *bits = slot->value;
    if (!bits) {
        pairing_add_input(binder->pairing, slot->reference, parameter->name,
                          is_loaded ? 0 : parameter_lane_width(parameter));
        bits = term_extract(terms, pairing_entry(binder->pairing, slot->reference), low, is_loaded ? WORD_BITS : width);
    }
    if (is_loaded)
        bits = pairing_load(binder->pairing, bits, width / 8, term_truth(terms, true));
    PseudoValue value = datum_bits(term_zero_extend(terms, bits, type_width));
    value.signed_width = text_starts_with(parameter->element, "SI") ? number_in(parameter->element) : 0;
    frame_set(binder->arena, &binder->binding.frame, parameter->name,
              sort_of(parameter) == SORT_POINTER ? (PseudoValue){DATUM_NUMBER, .base = bits} : value);
}

static void place_parameter(IntrinsicBinder *binder, const Parameter *parameter, const OperandPlacement *placement) {
    OperandSlot *slot = slot_at(binder, placement->place, placement->is_output ? SORT_INTEGER : sort_of(parameter));
    if (!slot || !placement->is_output) {
        bind_parameter(binder, parameter, slot, placement->low, placement->width);
        return;
    }
    Term *pointer = term_variable(binder->pairing->terms, VARIABLE_INPUT, WORD_BITS, parameter->name);
    VECTOR_PUSH(binder->arena, &binder->binding.outputs, (OutputPointer){pointer, slot->reference});
    frame_set(binder->arena, &binder->binding.frame, parameter->name, (PseudoValue){DATUM_NUMBER, .base = pointer});
}

static bool takes_pointer(const Intrinsic *intrinsic) {
    VECTOR_EACH (parameter, &intrinsic->parameters)
        if (sort_of(parameter) == SORT_POINTER)
            return true;
    return false;
}

// The last that is free and of its sort, though a write mask comes before a destination. A vector may be in memory.
static OperandSlot *usual_slot(const IntrinsicBinder *binder, const Intrinsic *intrinsic, OperandSort sort) {
    OperandSlot *last = NULL;
    VECTOR_EACH (slot, &binder->slots) {
        bool fits =
            slot->sort == sort || (slot->sort == SORT_POINTER && sort == SORT_VECTOR && !takes_pointer(intrinsic));
        bool yields = last && sort == SORT_MASK && !last->operand && slot->operand == 1;
        last = fits && !slot->is_taken && !yields ? slot : last;
    }
    return last;
}

static void bind_parameters(IntrinsicBinder *binder, const Intrinsic *intrinsic) {
    VECTOR_EACH (placement, &binder->rule.placements)
        VECTOR_EACH (parameter, &intrinsic->parameters)
            if (text_equal(parameter->name, placement->parameter))
                place_parameter(binder, parameter, placement);
    for (size_t i = intrinsic->parameters.count; i-- > 0;) {
        const Parameter *parameter = &intrinsic->parameters.items[i];
        if (!frame_find(&binder->binding.frame, parameter->name) && !text_equal(parameter->type, "void"))
            bind_parameter(binder, parameter, usual_slot(binder, intrinsic, sort_of(parameter)), 0, 0);
    }
}

// Whether it is the operand with that number, or the write `mask`.
static bool is_at(IntrinsicBinder *binder, const OperandSlot *slot, const char *place) {
    return slot->reference.class &&
           text_equal(place, slot->operand ? arena_format(binder->arena, "%u", slot->operand) : "mask");
}

static void fill_with_ones(IntrinsicBinder *binder) {
    VECTOR_EACH (slot, &binder->slots) {
        if (is_at(binder, slot, binder->rule.all_ones)) {
            pairing_fix(binder->pairing, slot->reference, -1);
            slot->is_taken = true;
        }
    }
}

static void add_unspecified(IntrinsicBinder *binder) {
    StringList places = text_split(binder->arena, binder->rule.changes, " ");
    VECTOR_EACH (place, &places) {
        RegisterRef reference = pairing_register(binder->pairing, *place, strlen(*place));
        VECTOR_EACH (slot, &binder->slots)
            if (slot->sort != SORT_POINTER && is_at(binder, slot, *place))
                reference = slot->reference;
        if (reference.class)
            VECTOR_PUSH(binder->arena, &binder->pairing->unspecified, reference);
    }
}

// Otherwise the guide means something that it does not say, and a difference would show nothing.
static void require_sources(IntrinsicBinder *binder) {
    VECTOR_EACH (slot, &binder->slots)
        if (!slot->is_taken && (slot->sort == SORT_POINTER ||
                                (slot->operand != 1 && slot->operand != MAX(number_in(binder->rule.result), 1))))
            refuse(binder, "the intrinsic has no parameter for an operand%s", "");
}

IntelBinding intel_bind(Pairing *pairing, const BindingRules *rules, const Intrinsic *intrinsic,
                        IntelInstruction instruction) {
    Arena *arena = pairing->terms->arena;
    IntrinsicBinder binder = {arena, pairing, instruction,
                              .rule = gather_rules(arena, rules, intrinsic->name, instruction)};
    VECTOR_EACH (feature, &intrinsic->features)
        binder.is_evex |= text_starts_with(*feature, "AVX512");
    binder.assignments = binder.is_evex ? 3 : 2;
    binder.assignment = instruction.variant % binder.assignments;
    add_operands(&binder);
    if (binder.binding.problem)
        return binder.binding;
    match_assembly(&binder);
    fill_with_ones(&binder);
    add_unspecified(&binder);
    bind_parameters(&binder, intrinsic);
    require_sources(&binder);
    binder.binding.domain = binder.rule.domain;
    if (!parameter_width(&intrinsic->result))
        return binder.binding;
    const OperandSlot *result = slot_at(&binder, binder.rule.result, sort_of(&intrinsic->result));
    if (!result) {
        refuse(&binder, "the instruction has no operand for the result%s", "");
        return binder.binding;
    }
    const RegisterClass *class = result->reference.class;
    bool is_legacy = result->sort == SORT_VECTOR && *binder.instruction.mnemonic != 'V';
    binder.binding.result = result->reference;
    binder.binding.top_bit = (is_legacy ? class->width : class->stride) - 1;
    return binder.binding;
}
