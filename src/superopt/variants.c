#include "superopt/variants.h"

#include "base/text.h"
#include "machine/run.h"

enum {
    DEEPEST_OPERAND = 8,
    MOST_VARIANTS = 4096,
};

static bool expression_names_memory(const Expression *expression) {
    if (!expression)
        return false;
    VECTOR_EACH (operand, &expression->operands)
        if (expression_names_memory(*operand))
            return true;
    return expression->kind == EXPRESSION_NAME && text_equal(expression->name.text, "memory");
}

// This only saves time: an access that a function hides is noticed when the instruction is run.
static bool block_names_memory(const Block *block) {
    VECTOR_EACH (statement, block)
        if (expression_names_memory((*statement)->target) || expression_names_memory((*statement)->value) ||
            block_names_memory(&(*statement)->body) || block_names_memory(&(*statement)->otherwise))
            return true;
    return false;
}

static bool has_holes(const Form *form) {
    VECTOR_EACH (piece, &form->pieces)
        if (piece->kind)
            return true;
    return false;
}

// The meanings of the alternatives without holes that an operand has had so far.
typedef struct {
    MachineRun *run;
    VECTOR(Value) meanings;
} Spellings;

static bool is_needless_spelling(const Expansion *expansion, Spellings *spellings, const Form *form) {
    Arena *arena = expansion->arena;
    if (!spellings->run) {
        spellings->run =
            machine_create(terms_create(arena, false), expansion->set, expansion->features, expansion->diagnostics);
        VECTOR_PUSH(arena, &spellings->run->host.trace, (Step){0});
    }
    Scope *scope = scope_create(arena, form->definition.scope);
    interpreter_run(&spellings->run->interpreter, scope, &form->definition.statement->body);
    const Binding *means = scope_find_own(scope, name_of("means"));
    Value meaning = means ? value_meaning(means->value) : (Value){0};
    bool is_term = meaning.kind == VALUE_TRUTH || meaning.kind == VALUE_BITS;
    if (expansion->banks->flags == NO_BANK &&
        (is_term ? !term_is_constant(meaning.term) : meaning.kind == VALUE_LOCATION))
        return true;
    if (scope->bindings.count > (means != NULL) || (means && !is_term && meaning.kind != VALUE_BOOLEAN))
        return false;
    VECTOR_EACH (earlier, &spellings->meanings)
        if (earlier->kind == meaning.kind &&
            (is_term ? earlier->term == meaning.term : earlier->number == meaning.number))
            return true;
    VECTOR_PUSH(arena, &spellings->meanings, meaning);
    return false;
}

static bool is_usable(const Expansion *expansion, Form *form) {
    form_compile(expansion->set, form, expansion->diagnostics);
    return features_include(expansion->features, form->features) &&
           !block_names_memory(&form->definition.statement->body);
}

static OperandList expand_form(const Expansion *expansion, const OperandKind *kind, const Form *form, unsigned depth);

static OperandList expand_kind(const Expansion *expansion, const OperandKind *kind, unsigned depth) {
    Arena *arena = expansion->arena;
    OperandList fillers = {0};
    if (kind->is != OPERAND_SYNTAX) {
        if (!kind->class || banks_find_class(expansion->banks, kind->class) != NO_BANK)
            VECTOR_PUSH(arena, &fillers, arena_copy(arena, &(Operand){.kind = kind}, sizeof(Operand)));
        return fillers;
    }
    Spellings spellings = {0};
    VECTOR_EACH (alternative, &kind->alternatives) {
        if (depth == DEEPEST_OPERAND || !is_usable(expansion, *alternative) ||
            (!has_holes(*alternative) && is_needless_spelling(expansion, &spellings, *alternative)))
            continue;
        OperandList own = expand_form(expansion, kind, *alternative, depth + 1);
        VECTOR_EACH (filler, &own)
            VECTOR_PUSH(arena, &fillers, *filler);
    }
    return fillers;
}

static OperandList expand_form(const Expansion *expansion, const OperandKind *kind, const Form *form, unsigned depth) {
    Arena *arena = expansion->arena;
    size_t pieces = form->pieces.count;
    OperandList *fillers = ARENA_ARRAY(arena, OperandList, pieces);
    size_t count = 1;
    // The last operands tend to rule a form out, and the first to have many spellings.
    for (size_t i = pieces; i-- > 0 && count;) {
        if (!form->pieces.items[i].kind)
            continue;
        fillers[i] = expand_kind(expansion, form->pieces.items[i].kind, depth);
        count = MIN(count * fillers[i].count, (size_t)MOST_VARIANTS);
    }
    OperandList variants = {0};
    for (size_t variant = 0; variant < count; variant++) {
        const Operand **holes = ARENA_ARRAY(arena, const Operand *, pieces);
        for (size_t i = pieces, rest = variant; i-- > 0;) {
            if (!fillers[i].count)
                continue;
            holes[i] = fillers[i].items[rest % fillers[i].count];
            rest /= fillers[i].count;
        }
        VECTOR_PUSH(arena, &variants,
                    arena_copy(arena, &(Operand){.kind = kind, .form = form, .holes = holes}, sizeof(Operand)));
    }
    return variants;
}

OperandList variants_expand(const Expansion *expansion, Form *form) {
    return is_usable(expansion, form) ? expand_form(expansion, NULL, form, 0) : (OperandList){0};
}
