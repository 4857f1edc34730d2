// C++'s integers, for cpp.h: their conversions and operators, with `int` at 32 bits and `long` at 64.
#include "tablegen/cpp.h"

#include <errno.h>
#include <stdlib.h>

enum {
    INT_BITS = 32,
    LONG_BITS = 64,
};

static CppValue integer(Term *bits, bool is_signed) {
    return (CppValue){.bits = bits, .is_signed = is_signed};
}

Value cpp_to_semantics(Selection *selection, CppValue value) {
    if (!value.bits)
        return value.object;
    Arena *arena = selection->arena;
    Scope *members = scope_create(arena, NULL);
    scope_define(arena, members, name_of("means"),
                 value_integer(integer_of(selection->terms, value.bits, value.is_signed)));
    scope_define(arena, members, name_of("pattern"), value_bits(value.bits));
    scope_define(arena, members, name_of("is_signed"), value_boolean(value.is_signed));
    return value_object(members);
}

// A number is an `int`, bits are unsigned, and a truth is a `bool`.
CppValue cpp_from_semantics(CppFrame *frame, Value value) {
    const Binding *sign = value.kind == VALUE_OBJECT ? scope_find_own(value.object, name_of("is_signed")) : NULL;
    if (sign)
        return integer(scope_find_own(value.object, name_of("pattern"))->value.term, sign->value.number);
    if (value.kind == VALUE_NUMBER)
        return integer(term_number(frame->terms, INT_BITS, value.number), true);
    if (value.kind == VALUE_BOOLEAN)
        return integer(term_truth(frame->terms, value.number), false);
    if (value.kind == VALUE_TRUTH || value.kind == VALUE_BITS)
        return integer(value.term, false);
    return (CppValue){.object = value};
}

static Term *bits_of(CppFrame *frame, CppValue value) {
    if (!value.bits)
        selection_decline(frame->selection, "an object is used as an integer");
    if (value.is_type)
        selection_decline(frame->selection, "a value type is used as a number");
    return value.bits;
}

Term *cpp_truth(CppFrame *frame, CppValue value) {
    return term_nonzero(frame->terms, bits_of(frame, value));
}

// An unknown type could be an integer type that cuts the value.
CppValue cpp_convert(CppFrame *frame, CppValue value, CppType type) {
    if (type.is_auto || (!type.width && !value.bits))
        return value;
    if (!type.width)
        selection_decline(frame->selection, "an integer has a type that is not known");
    if (type.width == 1)
        return integer(cpp_truth(frame, value), false);
    Term *bits = bits_of(frame, value);
    return integer((value.is_signed ? term_sign_extend : term_zero_extend)(frame->terms, bits, type.width),
                   type.is_signed);
}

// A literal has the first type that holds it. A floating-point one is its text.
CppValue cpp_number(CppFrame *frame, const char *token) {
    if (strchr(token, '.'))
        return (CppValue){.object = value_string(token)};
    char *suffix = NULL;
    errno = 0;
    bool is_binary = text_starts_with(token, "0b");
    uint64_t number = strtoull(token + (is_binary ? 2 : 0), &suffix, is_binary ? 2 : 0);
    if (errno || suffix[strspn(suffix, "uUlL")])
        selection_decline(frame->selection, "'%s' is not understood", token);
    bool is_unsigned = strpbrk(suffix, "uU") != NULL;
    bool may_be_unsigned = is_unsigned || *token == '0';
    bool is_long = strpbrk(suffix, "lL") || number > (may_be_unsigned ? UINT32_MAX : INT32_MAX);
    unsigned width = is_long ? LONG_BITS : INT_BITS;
    return integer(term_number(frame->terms, width, (int64_t)number), !is_unsigned && !(number >> (width - 1)));
}

static CppType promoted(CppFrame *frame, CppValue value) {
    unsigned width = bits_of(frame, value)->width;
    return (CppType){MAX(width, INT_BITS), width < INT_BITS || value.is_signed, false};
}

static CppType common_type(CppFrame *frame, CppValue a, CppValue b) {
    CppType first = promoted(frame, a);
    CppType second = promoted(frame, b);
    if (first.width != second.width)
        return first.width > second.width ? first : second;
    return first.is_signed ? second : first;
}

// The operation is signed, and is one of + - *.
static void note_overflow(CppFrame *frame, char operation, Term *a, Term *b) {
    Terms *terms = frame->terms;
    Selection *selection = frame->selection;
    unsigned width = operation == '*' ? 2 * a->width : a->width + 1;
    Term *(*apply)(Terms *, Term *, Term *) = operation == '+'   ? term_add
                                              : operation == '-' ? term_subtract
                                                                 : term_multiply;
    Term *exact = apply(terms, term_sign_extend(terms, a, width), term_sign_extend(terms, b, width));
    Term *fits = term_equal(terms, exact, term_sign_extend(terms, apply(terms, a, b), width));
    Term *overflows = term_and(terms, frame->active, term_not(terms, fits));
    if (!term_is_zero(overflows))
        VECTOR_PUSH(selection->arena, &selection->overflows,
                    (Failure){overflows,
                              arena_format(selection->arena, "signed arithmetic overflows in %s", selection->task),
                              NO_STEP});
}

CppValue cpp_unary(CppFrame *frame, char operation, CppValue a) {
    bool is_float = !a.bits && a.object.kind == VALUE_STRING && strchr("+-", operation);
    if (is_float && operation == '-')
        a.object.string = arena_format(frame->selection->arena, "-%s", a.object.string);
    if (is_float)
        return a;
    if (operation == '!')
        return integer(term_not(frame->terms, cpp_truth(frame, a)), false);
    a = cpp_convert(frame, a, promoted(frame, a));
    if (operation == '-' && a.is_signed)
        note_overflow(frame, '-', term_number(frame->terms, a.bits->width, 0), a.bits);
    if (operation != '+')
        a.bits = (operation == '-' ? term_negate : term_not)(frame->terms, a.bits);
    return a;
}

static Term *arbitrary_if(CppFrame *frame, Term *is_undefined, Term *value) {
    if (term_is_zero(is_undefined))
        return value;
    return term_ite(frame->terms, is_undefined, term_variable(frame->terms, VARIABLE_INPUT, value->width, "undefined"),
                    value);
}

static CppValue shift(CppFrame *frame, bool is_left, CppValue a, CppValue b) {
    Terms *terms = frame->terms;
    a = cpp_convert(frame, a, promoted(frame, a));
    Term *amount = cpp_convert(frame, b, promoted(frame, b)).bits;
    Term *is_too_far = term_less(terms, term_number(terms, amount->width, a.bits->width - 1), amount);
    Term *shifted = term_binary(terms, is_left ? TERM_SHL : a.is_signed ? TERM_ASHR : TERM_LSHR, a.bits, amount);
    return integer(arbitrary_if(frame, is_too_far, shifted), a.is_signed);
}

// Returns NULL if the operator is not a comparison.
static Term *compare(Terms *terms, const char *operation, Term *a, Term *b, bool is_signed) {
    if (strchr("=!", operation[0]))
        return operation[0] == '=' ? term_equal(terms, a, b) : term_not(terms, term_equal(terms, a, b));
    if (!strchr("<>", operation[0]))
        return NULL;
    bool or_equal = operation[1] == '=';
    bool is_swapped = (operation[0] == '>') != or_equal;
    Term *less = term_binary(terms, is_signed ? TERM_SLT : TERM_ULT, is_swapped ? b : a, is_swapped ? a : b);
    return or_equal ? term_not(terms, less) : less;
}

static Term *calculate(CppFrame *frame, char operation, Term *a, Term *b, bool is_signed) {
    Terms *terms = frame->terms;
    if (is_signed && strchr("+-*", operation))
        note_overflow(frame, operation, a, b);
    switch (operation) {
    case '+':
        return term_add(terms, a, b);
    case '-':
        return term_subtract(terms, a, b);
    case '*':
        return term_multiply(terms, a, b);
    case '&':
        return term_and(terms, a, b);
    case '|':
        return term_or(terms, a, b);
    case '^':
        return term_xor(terms, a, b);
    default: {
        TermOp op = operation == '/' ? (is_signed ? TERM_SDIV : TERM_UDIV) : (is_signed ? TERM_SREM : TERM_UREM);
        Term *is_undefined = term_equal_number(terms, b, 0);
        if (is_signed)
            is_undefined = term_or(terms, is_undefined,
                                   term_and(terms, term_equal_number(terms, b, -1),
                                            term_equal(terms, a, term_power_of_two(terms, a->width, a->width - 1))));
        return arbitrary_if(frame, is_undefined, term_binary(terms, op, a, b));
    }
    }
}

CppValue cpp_binary(CppFrame *frame, const char *operation, CppValue a, CppValue b) {
    if (text_equal(operation, "<<") || text_equal(operation, ">>"))
        return shift(frame, *operation == '<', a, b);
    if (strchr("=!", *operation))
        a.is_type = b.is_type = false;
    CppType type = common_type(frame, a, b);
    Term *x = cpp_convert(frame, a, type).bits;
    Term *y = cpp_convert(frame, b, type).bits;
    Term *truth = compare(frame->terms, operation, x, y, type.is_signed);
    return truth ? integer(truth, false) : integer(calculate(frame, *operation, x, y, type.is_signed), type.is_signed);
}

void cpp_require_target_constant(Selection *selection, Value object) {
    const Node *node = object.kind == VALUE_OBJECT ? map_get(&selection->nodes_by_object, object.object) : NULL;
    if (node && node->is_selectable)
        selection_decline(selection, "a constant that is not a target's may be selected into a register");
}

// Two objects must be a target's constants of one width.
CppValue cpp_select(CppFrame *frame, Term *condition, CppValue then, CppValue otherwise) {
    if (then.is_type || otherwise.is_type) {
        then.is_type = otherwise.is_type = false;
        CppValue either = cpp_select(frame, condition, then, otherwise);
        either.is_type = true;
        return either;
    }
    if (then.bits || otherwise.bits) {
        CppType type = {bits_of(frame, then)->width, then.is_signed, false};
        if (type.width != bits_of(frame, otherwise)->width || type.is_signed != otherwise.is_signed)
            type = common_type(frame, then, otherwise);
        Term *first = cpp_convert(frame, then, type).bits;
        return integer(term_ite(frame->terms, condition, first, cpp_convert(frame, otherwise, type).bits),
                       type.is_signed);
    }
    if (term_is_constant(condition))
        return term_is_ones(condition) ? then : otherwise;
    cpp_require_target_constant(frame->selection, then.object);
    cpp_require_target_constant(frame->selection, otherwise.object);
    Value arguments[] = {value_truth(condition), then.object, otherwise.object};
    return (CppValue){.object = selection_call(frame->selection, "either_constant", arguments, COUNT_OF(arguments))};
}
