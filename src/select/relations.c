#include "select/relations.h"

#include "term/evaluator.h"

enum {
    MOST_TRIES = 1 << 14,
    FEW = 2, // An operand with so few places, once the others have theirs, is tied to them.
};

typedef struct {
    const VirtualRegisterList *virtuals;
    Evaluator *evaluator;
    Term *violated;
    bool is_involved[MOST_OPERANDS];
    unsigned numbers[MOST_OPERANDS];
    unsigned tries;
} Relation;

static const RegisterClass *home_of(const Relation *relation, size_t operand) {
    return relation->virtuals->items[operand]->home;
}

static bool holds(const Relation *relation) {
    for (size_t i = 0; i < relation->virtuals->count; i++)
        if (relation->is_involved[i])
            *evaluator_input(relation->evaluator, relation->virtuals->items[i]->number) = relation->numbers[i];
    evaluator_run(relation->evaluator);
    return !evaluator_holds(relation->evaluator, relation->violated);
}

static uint64_t cells_of(const Relation *relation, size_t operand) {
    unsigned count = class_cells(home_of(relation, operand));
    return bits_low_mask(count) << relation->numbers[operand] * count;
}

static bool overlaps_another(const Relation *relation, size_t operand, size_t end) {
    for (size_t i = 0; i < end; i++)
        if (i != operand && relation->is_involved[i] &&
            home_of(relation, i)->file == home_of(relation, operand)->file &&
            cells_of(relation, i) & cells_of(relation, operand))
            return true;
    return false;
}

// Lists start low, so a window of a few numbers is searched before a wider one.
static bool assign(Relation *relation, size_t operand, uint64_t window) {
    if (operand == relation->virtuals->count)
        return holds(relation);
    if (!relation->is_involved[operand])
        return assign(relation, operand + 1, window);
    for (uint64_t rest = relation->virtuals->items[operand]->allowed & window; rest; rest &= rest - 1) {
        relation->numbers[operand] = (unsigned)__builtin_ctzll(rest);
        if (++relation->tries < MOST_TRIES && !overlaps_another(relation, operand, operand) &&
            assign(relation, operand + 1, window))
            return true;
    }
    return false;
}

// The numbers that the operand could take instead. Those of the others count, as they would move out of its way.
static uint64_t freedom(Relation *relation, size_t operand, Effects *effects, unsigned *choices) {
    unsigned own = relation->numbers[operand];
    uint64_t numbers = 0;
    *choices = 0;
    for (uint64_t rest = relation->virtuals->items[operand]->allowed; rest; rest &= rest - 1) {
        relation->numbers[operand] = (unsigned)__builtin_ctzll(rest);
        bool is_fine = holds(relation);
        bool is_taken = overlaps_another(relation, operand, relation->virtuals->count);
        effects->keeps_apart |= is_taken && !is_fine;
        *choices += is_fine;
        numbers |= (uint64_t)(is_fine || is_taken) << relation->numbers[operand];
    }
    relation->numbers[operand] = own;
    return numbers;
}

static bool fits_at(Relation *relation, const Effects *effects, unsigned first) {
    for (size_t i = 0; i < relation->virtuals->count; i++) {
        unsigned cells = class_cells(home_of(relation, i));
        unsigned cell = first + effects->offsets[i];
        if (!(effects->rigid >> i & 1))
            continue;
        if (cell % cells || cell >= WORD_BITS || !(relation->virtuals->items[i]->allowed >> cell / cells & 1))
            return false;
        relation->numbers[i] = cell / cells;
    }
    return holds(relation);
}

static void make_rigid(Relation *relation, const RegisterFile *file, Effects *effects) {
    for (size_t i = 0; i < relation->virtuals->count; i++) {
        if (relation->is_involved[i] && home_of(relation, i)->file == file) {
            effects->rigid |= 1U << i;
            effects->offsets[i] = relation->numbers[i] * class_cells(home_of(relation, i));
        }
    }
    for (unsigned first = 0; first < file->cell_count; first++)
        effects->rigid_allowed |= (uint64_t)fits_at(relation, effects, first) << first;
    effects->keeps_apart = false;
}

static bool restrict_by_relation(MachineRun *run, Effects *effects, uint64_t *numbers) {
    Terms *terms = run->registers.terms;
    Relation relation = {.virtuals = &run->registers.virtuals, .violated = term_truth(terms, false)};
    VECTOR_EACH (failure, &run->unallocatable)
        relation.violated = term_or(terms, relation.violated, failure->condition);
    relation.evaluator = evaluator_create(terms, &relation.violated, 1);
    size_t involved = evaluator_leaves(relation.evaluator)->count;
    VECTOR_EACH (leaf, evaluator_leaves(relation.evaluator))
        for (size_t i = 0; i < relation.virtuals->count; i++)
            relation.is_involved[i] |= relation.virtuals->items[i]->number == *leaf;
    if (!assign(&relation, 0, bits_low_mask((unsigned)involved)) && !assign(&relation, 0, UINT64_MAX))
        return false;
    const RegisterFile *tied = NULL;
    for (size_t i = 0; i < relation.virtuals->count; i++) {
        unsigned choices = 0;
        uint64_t free = relation.is_involved[i] ? freedom(&relation, i, effects, &choices) : numbers[i];
        if (relation.is_involved[i] && involved > 1 && choices <= FEW)
            tied = home_of(&relation, i)->file;
        else
            numbers[i] = free;
    }
    if (tied)
        make_rigid(&relation, tied, effects);
    return true;
}

bool relations_derive(MachineRun *run, Effects *effects) {
    const VirtualRegisterList *virtuals = &run->registers.virtuals;
    uint64_t numbers[MOST_OPERANDS] = {0};
    for (size_t i = 0; i < virtuals->count; i++)
        numbers[i] = virtuals->items[i]->allowed;
    if (run->unallocatable.count && !restrict_by_relation(run, effects, numbers))
        return false;
    for (size_t i = 0; i < virtuals->count; i++)
        for (uint64_t rest = numbers[i]; rest; rest &= rest - 1)
            effects->allowed[i] |= UINT64_C(1)
                                   << (unsigned)__builtin_ctzll(rest) * class_cells(virtuals->items[i]->home);
    return true;
}
