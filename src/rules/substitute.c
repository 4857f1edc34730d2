#include "rules/substitute.h"

#include "base/text.h"
#include "sem/constants.h"

#include <errno.h>
#include <stdlib.h>

enum {
    LONGEST_TEXT_KIB = 1024,
};

typedef struct {
    Scanner scanner;
    Substitution substitution;
    Constants *numbers; // Made when arithmetic is first needed.
    const char *replacement;
} Expander;

static const char *value_of(Substitution substitution, const char *name) {
    for (size_t i = 0; i < substitution.count; i++)
        if (text_equal(substitution.names[i], name))
            return substitution.values[i];
    return NULL;
}

static bool parse_number(const char *text, int64_t *number) {
    if (!text)
        return false;
    char *rest = NULL;
    errno = 0;
    *number = strtoll(text, &rest, strchr(text, 'x') ? 16 : 10);
    return rest != text && !*rest && !errno;
}

static void require_numbers(const Expander *expander, const Expression *expression) {
    const char *value =
        expression->kind == EXPRESSION_NAME ? value_of(expander->substitution, expression->name.text) : NULL;
    int64_t number = 0;
    if (value && !parse_number(value, &number))
        diagnostics_fail(expander->scanner.diagnostics, expression->position, "'%s' is '%s', which is not a number",
                         expression->name.text, value);
    VECTOR_EACH (operand, &expression->operands)
        require_numbers(expander, *operand);
}

static Constants *numbers_of(Expander *expander) {
    Arena *arena = expander->scanner.arena;
    if (!expander->numbers) {
        expander->numbers = constants_create(arena, terms_create(arena, false), expander->scanner.diagnostics);
        int64_t number = 0;
        for (size_t i = 0; i < expander->substitution.count; i++)
            if (parse_number(expander->substitution.values[i], &number))
                constants_define_number(expander->numbers, expander->substitution.names[i], number);
    }
    return expander->numbers;
}

static const char *compute(Expander *expander, const Expression *expression) {
    Diagnostics *diagnostics = expander->scanner.diagnostics;
    require_numbers(expander, expression);
    Constants *numbers = numbers_of(expander);
    if (!constants_check(numbers, expression, NULL))
        diagnostics_abandon(diagnostics);
    numbers->hazards.count = 0;
    Integer value = constants_evaluate(numbers, expression);
    VECTOR_EACH (hazard, &numbers->hazards)
        diagnostics_fail(diagnostics, hazard->position, "%s", hazard->message);
    mpz_t number;
    mpz_init(number);
    bits_to_integer(number, term_bits(value.term), value.is_signed);
    const char *digits =
        mpz_get_str(arena_allocate(expander->scanner.arena, mpz_sizeinbase(number, 10) + 2), 10, number);
    mpz_clear(number);
    return digits;
}

// reference = "${" arithmetic "}"
static void expand_reference(void *context) {
    Expander *expander = context;
    scanner_expect(&expander->scanner, "${");
    const Expression *expression = syntax_parse_arithmetic(&expander->scanner);
    scanner_expect(&expander->scanner, "}");
    const char *text =
        expression->kind == EXPRESSION_NAME ? value_of(expander->substitution, expression->name.text) : NULL;
    expander->replacement = text ? text : compute(expander, expression);
}

const Source *substitute_text(Arena *arena, Position start, size_t end, Substitution substitution,
                              Diagnostics *diagnostics) {
    const char *original = start.source->text;
    Expander expander = {.substitution = substitution};
    Text text = {.arena = arena};
    VECTOR(size_t) offsets = {0};
    bool is_good = true;
    for (size_t offset = start.offset; offset < end;) {
        const char *rest = original + offset;
        size_t length = text_starts_with(rest, "//") ? strcspn(rest, "\n") : 1;
        bool is_reference = text_starts_with(rest, "${");
        expander.scanner = (Scanner){arena, diagnostics, start.source, .offset = offset};
        if (is_reference && diagnostics_try(diagnostics, expand_reference, &expander)) {
            text_append(&text, expander.replacement);
            length = expander.scanner.offset - offset;
        } else {
            is_good &= !is_reference;
            length = is_reference ? strcspn(rest, "\n") : length;
            text_append_span(&text, rest, MIN(length, end - offset));
        }
        if (text.length > (size_t)LONGEST_TEXT_KIB << 10) {
            diagnostics_error(diagnostics, (Position){start.source, offset},
                              "with its variables replaced, the rule is longer than the limit of %d KiB",
                              LONGEST_TEXT_KIB);
            return NULL;
        }
        while (offsets.count < text.length)
            VECTOR_PUSH(arena, &offsets, offset);
        offset += length;
    }
    VECTOR_PUSH(arena, &offsets, end);
    Source source = {start.source->path, text_string(&text), text.length, .origin = start.source,
                     .origin_offsets = offsets.items};
    return is_good ? arena_copy(arena, &source, sizeof source) : NULL;
}
