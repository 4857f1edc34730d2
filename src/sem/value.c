#include "sem/value.h"

#include "sem/interpreter.h"

#include <inttypes.h>

Value value_number(int64_t number) {
    return (Value){.kind = VALUE_NUMBER, .number = number};
}

Value value_boolean(bool truth) {
    return (Value){.kind = VALUE_BOOLEAN, .number = truth};
}

Value value_string(const char *string) {
    return (Value){.kind = VALUE_STRING, .string = string};
}

Value value_bits(Term *bits) {
    return (Value){.kind = VALUE_BITS, .term = bits};
}

Value value_location(Location *location) {
    return (Value){.kind = VALUE_LOCATION, .location = location};
}

Value value_object(Scope *members) {
    return (Value){.kind = VALUE_OBJECT, .object = members};
}

Value value_list(Arena *arena, ValueList items) {
    return (Value){.kind = VALUE_LIST, .list = arena_copy(arena, &items, sizeof items)};
}

Value value_integer(Integer integer) {
    int64_t number = 0;
    if (integer_to_number(integer, &number))
        return value_number(number);
    return (Value){.kind = VALUE_INTEGER, .integer = integer};
}

Value value_truth(Term *truth) {
    return term_is_constant(truth) ? value_boolean(term_is_ones(truth)) : (Value){.kind = VALUE_TRUTH, .term = truth};
}

const char *value_describe(Interpreter *interpreter, Value value) {
    static const char *const DESCRIPTIONS[] = {
        [VALUE_NOTHING] = "nothing",
        [VALUE_NUMBER] = "an integer",
        [VALUE_BOOLEAN] = "a truth",
        [VALUE_STRING] = "a string",
        [VALUE_INTEGER] = "an integer",
        [VALUE_TRUTH] = "a truth",
        [VALUE_LIST] = "a list",
        [VALUE_FUNCTION] = "a function",
        [VALUE_BUILTIN] = "a function",
        [VALUE_OBJECT] = "an operand with no meaning",
        [VALUE_OPERAND_KIND] = "a kind of operand",
    };
    value = value_meaning(value);
    if (value.kind == VALUE_BITS || value.kind == VALUE_LOCATION)
        return arena_format(interpreter->arena, "bits(%u)",
                            value.kind == VALUE_BITS ? value.term->width : value.location->width);
    return DESCRIPTIONS[value.kind];
}

void value_mismatch(Interpreter *interpreter, Value value, const char *wanted) {
    interpreter_fail(interpreter, "expected %s, but this is %s", wanted, value_describe(interpreter, value));
}

Value value_meaning(Value value) {
    while (value.kind == VALUE_OBJECT) {
        const Binding *meaning = scope_find_own(value.object, name_of("means"));
        if (!meaning)
            break;
        value = meaning->value;
    }
    return value;
}

Value value_load(Interpreter *interpreter, Value value) {
    value = value_meaning(value);
    if (value.kind != VALUE_LOCATION)
        return value;
    interpreter_terms(interpreter);
    return value_bits(value.location->read(interpreter, value.location));
}

int64_t value_to_number(Interpreter *interpreter, Value value, int64_t lowest, int64_t highest) {
    value = value_load(interpreter, value);
    if (value.kind == VALUE_BITS && term_is_constant(value.term))
        value = value_integer(value_to_amount(interpreter, value));
    if (value.kind == VALUE_INTEGER || value.kind == VALUE_TRUTH || value.kind == VALUE_BITS)
        interpreter_fail(interpreter, "this number must not depend on the operands, and must fit in 64 bits");
    if (value.kind != VALUE_NUMBER && value.kind != VALUE_BOOLEAN)
        value_mismatch(interpreter, value, "an integer");
    if (value.number < lowest || value.number > highest)
        interpreter_fail(interpreter, "expected a number from %" PRId64 " to %" PRId64 ", but this is %" PRId64, lowest,
                         highest, value.number);
    return value.number;
}

unsigned value_to_width(Interpreter *interpreter, Value value) {
    return (unsigned)value_to_number(interpreter, value, 1, WIDEST_VALUE);
}

const char *value_to_string(Interpreter *interpreter, Value value) {
    value = value_meaning(value);
    if (value.kind != VALUE_STRING)
        value_mismatch(interpreter, value, "a string");
    return value.string;
}

const ValueList *value_to_list(Interpreter *interpreter, Value value) {
    value = value_meaning(value);
    if (value.kind != VALUE_LIST)
        value_mismatch(interpreter, value, "a list");
    return value.list;
}

Integer value_to_integer(Interpreter *interpreter, Value value) {
    value = value_load(interpreter, value);
    switch (value.kind) {
    case VALUE_NUMBER:
    case VALUE_BOOLEAN:
        return integer_number(interpreter_terms(interpreter), value.number);
    case VALUE_INTEGER:
        return value.integer;
    case VALUE_TRUTH:
        return (Integer){value.term, false};
    case VALUE_BITS:
        interpreter_fail(interpreter, "expected an integer, but this is bits(%u); read it with signed() or unsigned()",
                         value.term->width);
    default:
        value_mismatch(interpreter, value, "an integer");
    }
}

Integer value_to_amount(Interpreter *interpreter, Value value) {
    value = value_load(interpreter, value);
    if (value.kind == VALUE_BITS)
        return integer_of(interpreter->terms, value.term, false);
    return value_to_integer(interpreter, value);
}

Term *value_to_truth(Interpreter *interpreter, Value value) {
    value = value_load(interpreter, value);
    if (value.kind == VALUE_TRUTH || (value.kind == VALUE_BITS && value.term->width == 1))
        return value.term;
    if (value.kind != VALUE_NUMBER && value.kind != VALUE_BOOLEAN && value.kind != VALUE_INTEGER)
        value_mismatch(interpreter, value, "a condition");
    return term_nonzero(interpreter_terms(interpreter), value_to_integer(interpreter, value).term);
}

// With `item_width` 0, each item keeps its own width.
static Term *join_items(Interpreter *interpreter, const ValueList *items, unsigned item_width) {
    TermList parts = {0};
    unsigned width = 0;
    VECTOR_EACH (item, items) {
        Term *part =
            item_width ? value_to_sized_bits(interpreter, *item, item_width) : value_to_bits(interpreter, *item);
        VECTOR_PUSH(interpreter->arena, &parts, part);
        width = value_to_width(interpreter, value_number(width + part->width));
    }
    if (!parts.count)
        interpreter_fail(interpreter, "an empty list has no bits");
    return term_concat_list(interpreter->terms, &parts);
}

Term *value_to_bits(Interpreter *interpreter, Value value) {
    value = value_load(interpreter, value);
    switch (value.kind) {
    case VALUE_BITS:
    case VALUE_TRUTH:
        return value.term;
    case VALUE_BOOLEAN:
        return value_to_truth(interpreter, value);
    case VALUE_LIST:
        return join_items(interpreter, value.list, 0);
    case VALUE_NUMBER:
    case VALUE_INTEGER:
        interpreter_fail(interpreter, "expected bits, but this is an integer; give it a width with bits()");
    default:
        value_mismatch(interpreter, value, "bits");
    }
}

static bool holds_integers(const ValueList *items) {
    VECTOR_EACH (item, items) {
        Value meaning = value_meaning(*item);
        if (meaning.kind == VALUE_NUMBER || meaning.kind == VALUE_INTEGER ||
            (meaning.kind == VALUE_LIST && holds_integers(meaning.list)))
            return true;
    }
    return false;
}

Term *value_to_sized_bits(Interpreter *interpreter, Value value, unsigned width) {
    value = value_load(interpreter, value);
    if (value.kind != VALUE_BITS && value.kind != VALUE_LIST) {
        Integer integer = value_to_integer(interpreter, value);
        return integer_bits(interpreter->terms, integer, width);
    }
    if (value.kind == VALUE_LIST && holds_integers(value.list)) {
        if (width % value.list->count)
            interpreter_fail(interpreter, "%zu items cannot share %u bits", value.list->count, width);
        return join_items(interpreter, value.list, width / (unsigned)value.list->count);
    }
    Term *bits = value_to_bits(interpreter, value);
    if (bits->width != width)
        interpreter_fail(interpreter, "expected bits(%u), but this is bits(%u)", width, bits->width);
    return bits;
}

unsigned value_width(Interpreter *interpreter, Value value) {
    value = value_meaning(value);
    return value.kind == VALUE_LOCATION ? value.location->width : value_to_bits(interpreter, value)->width;
}
