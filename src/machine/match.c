#include "machine/match.h"

#include "base/text.h"

#include <ctype.h>

enum {
    DEEPEST_OPERAND = 32,
    // Penalties, of which each outweighs any number of the next.
    PENALTY_OTHER_CLASS = 1 << 16,
    PENALTY_OUT_OF_RANGE = 1 << 8,
    PENALTY_MISSING_FEATURE = 1,
};

// One way to read the text from some offset up to `end`.
typedef struct {
    const Operand *operand;
    size_t end;
    unsigned penalty;
} Reading;

typedef VECTOR(Reading) ReadingList;

// Many forms want the same kind of operand at the same offset.
typedef struct {
    const OperandKind *kind;
    size_t offset;
    ReadingList readings;
} KnownReadings;

typedef struct {
    const Line *line;
    Arena *scratch; // For the readings, of which just one is kept.
    VECTOR(KnownReadings) known;
    const char *text;
    size_t furthest;
    unsigned depth;
} Matcher;

static char character_at(const Matcher *matcher, size_t offset) {
    if (offset >= matcher->line->end)
        return '\0';
    return matcher->text[offset];
}

static bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

static size_t skip_blanks(const Matcher *matcher, size_t offset) {
    while (is_blank(character_at(matcher, offset)))
        offset++;
    return offset;
}

static bool inside_word(const Matcher *matcher, size_t before, size_t after) {
    return before > matcher->line->start.offset && text_is_word_character(matcher->text[before - 1]) &&
           text_is_word_character(character_at(matcher, after));
}

// Blanks may stand anywhere, except between two word characters where the template has none.
static size_t skip_optional_blanks(const Matcher *matcher, size_t offset) {
    size_t next = skip_blanks(matcher, offset);
    return inside_word(matcher, offset, next) ? offset : next;
}

static bool match_literal(Matcher *matcher, const char *literal, size_t *offset) {
    for (; *literal; literal++) {
        if (*literal == ' ') {
            if (inside_word(matcher, *offset, *offset))
                return false;
            *offset = skip_blanks(matcher, *offset);
        } else {
            *offset = skip_optional_blanks(matcher, *offset);
            if (tolower((unsigned char)character_at(matcher, *offset)) != tolower((unsigned char)*literal))
                return false;
            ++*offset;
        }
    }
    matcher->furthest = MAX(matcher->furthest, *offset);
    return true;
}

static void add_reading(Matcher *matcher, ReadingList *readings, Operand operand, size_t end, unsigned penalty) {
    Arena *arena = matcher->scratch;
    VECTOR_PUSH(arena, readings, (Reading){arena_copy(arena, &operand, sizeof operand), end, penalty});
    matcher->furthest = MAX(matcher->furthest, end);
}

VirtualRegister *match_virtual(const VirtualRegisterList *virtuals, const char *text) {
    VirtualRegister *longest = NULL;
    VECTOR_EACH (each, virtuals) {
        const char *name = (*each)->cell.name;
        if (text_starts_with(text, name) && !text_is_word_character(text[strlen(name)]) &&
            (!longest || strlen(name) > strlen(longest->cell.name)))
            longest = *each;
    }
    return longest;
}

const View *match_view(const Target *target, const VirtualRegister *virtual, const char *text) {
    const RegisterClass *home = virtual->home;
    VECTOR_EACH (view, &target->views) {
        bool applies = view->from ? view->from == home : view->class->file == home->file;
        if (applies && text[0] == ':' && text_starts_with(text + 1, view->name) &&
            !text_is_word_character(text[1 + strlen(view->name)]) &&
            (view->slot + 1) * view->class->stride <= home->stride)
            return view;
    }
    return NULL;
}

static void match_virtual_register(Matcher *matcher, const OperandKind *kind, VirtualRegister *virtual, size_t offset,
                                   ReadingList *readings) {
    size_t end = offset + strlen(virtual->cell.name);
    const View *view = match_view(matcher->line->set->target, virtual, matcher->text + end);
    const RegisterClass *meant = view ? view->class : virtual->home;
    const RegisterClass *class = kind->class;
    if (class->file != meant->file || class->stride != meant->stride || class->offset != meant->offset)
        return;
    if (view && class->width != meant->width)
        return;
    Operand operand = {.kind = kind, .reference = {class, virtual, view ? view->slot : 0}};
    add_reading(matcher, readings, operand, view ? end + 1 + strlen(view->name) : end,
                class->width == meant->width ? 0 : PENALTY_OTHER_CLASS);
}

// Another class may have a second name for one of this class's registers, as ip is for r12.
static void match_alias(Matcher *matcher, const OperandKind *kind, size_t offset, ReadingList *readings) {
    const Target *target = matcher->line->set->target;
    const RegisterClass *class = kind->class;
    if (!text_starts_with(matcher->text + offset, target->register_prefix))
        return;
    size_t start = offset + strlen(target->register_prefix);
    size_t length = text_word_length(matcher->text + start, "");
    unsigned number = 0;
    const RegisterClass *other = target_find_register(target, matcher->text + start, length, &number);
    if (other && other->file == class->file && other->width == class->width && other->offset == class->offset &&
        class->registers[number] && start + length <= matcher->line->end)
        add_reading(matcher, readings, (Operand){.kind = kind, .reference = {class, NULL, number}}, start + length, 0);
}

static void match_register(Matcher *matcher, const OperandKind *kind, size_t offset, ReadingList *readings) {
    VirtualRegister *virtual = match_virtual(matcher->line->virtuals, matcher->text + offset);
    if (virtual) {
        match_virtual_register(matcher, kind, virtual, offset, readings);
        return;
    }
    size_t start = offset;
    size_t furthest = matcher->furthest;
    bool has_prefix = match_literal(matcher, matcher->line->set->target->register_prefix, &start);
    matcher->furthest = furthest;
    int first = tolower((unsigned char)character_at(matcher, skip_optional_blanks(matcher, start)));
    for (unsigned number = 0; has_prefix && number < MOST_REGISTERS_IN_CLASS; number++) {
        const char *name = kind->class->registers[number];
        if (!name || (*name && tolower((unsigned char)*name) != first))
            continue;
        size_t end = start;
        furthest = matcher->furthest;
        bool fits = match_literal(matcher, name, &end) && !inside_word(matcher, end, end);
        matcher->furthest = furthest;
        if (fits)
            add_reading(matcher, readings, (Operand){.kind = kind, .reference = {kind->class, NULL, number}}, end, 0);
    }
    if (!readings->count)
        match_alias(matcher, kind, offset, readings);
}

typedef struct {
    Scanner scanner;
    bool whole;
    const Expression *expression;
} ExpressionAttempt;

static void parse_expression(void *context) {
    ExpressionAttempt *attempt = context;
    attempt->expression =
        (attempt->whole ? syntax_parse_arithmetic : syntax_parse_arithmetic_operand)(&attempt->scanner);
}

const Expression *match_expression(const Line *line, size_t offset, bool whole, size_t *end) {
    const char *text = line->start.source->text + offset;
    if (offset >= line->end || (!text_is_word_character(*text) && !strchr("(-+~!", *text)) ||
        text_starts_with(text, "(%"))
        return NULL;
    Diagnostics ignored = {.arena = line->arena};
    ExpressionAttempt attempt = {{line->arena, &ignored, line->start.source, .offset = offset}, whole, NULL};
    if (!diagnostics_try(&ignored, parse_expression, &attempt) || attempt.scanner.token_end > line->end)
        return NULL;
    *end = attempt.scanner.token_end;
    return attempt.expression;
}

static bool is_literal_out_of_range(const OperandKind *kind, const Expression *expression) {
    bool is_negated = expression->kind == EXPRESSION_UNARY && expression->operation == OPERATOR_NEGATE;
    const Expression *number = is_negated ? expression->operands.items[0] : expression;
    if (kind->is != OPERAND_RANGE || number->kind != EXPRESSION_NUMBER)
        return false;
    int64_t value = is_negated ? -number->number : number->number;
    return value < kind->lowest || value > kind->highest;
}

// A template may go on with an operator, as in `r0<<#2+#4`, so the first operand alone is a reading too.
static void match_immediate(Matcher *matcher, const OperandKind *kind, size_t offset, ReadingList *readings) {
    size_t previous_end = 0;
    for (int whole = 1; whole >= 0; whole--) {
        size_t end = 0;
        const Expression *expression = match_expression(matcher->line, offset, whole, &end);
        if (expression && end != previous_end)
            add_reading(matcher, readings,
                        (Operand){.kind = kind, .expression = expression, .start = offset, .end = end}, end,
                        is_literal_out_of_range(kind, expression) ? PENALTY_OUT_OF_RANGE : 0);
        previous_end = end;
    }
}

static void match_form(Matcher *matcher, const OperandKind *kind, Form *form, size_t offset, ReadingList *readings);

static ReadingList match_kind(Matcher *matcher, const OperandKind *kind, size_t offset) {
    VECTOR_EACH (known, &matcher->known)
        if (known->kind == kind && known->offset == offset)
            return known->readings;
    ReadingList readings = {0};
    if (kind->is == OPERAND_REGISTER) {
        match_register(matcher, kind, skip_optional_blanks(matcher, offset), &readings);
    } else if (kind->is != OPERAND_SYNTAX) {
        match_immediate(matcher, kind, skip_optional_blanks(matcher, offset), &readings);
    } else {
        VECTOR_EACH (alternative, &kind->alternatives)
            match_form(matcher, kind, *alternative, offset, &readings);
        for (size_t i = 0; matcher->line->set->admits_control && i < kind->control_alternatives.count; i++)
            match_form(matcher, kind, kind->control_alternatives.items[i], offset, &readings);
    }
    VECTOR_PUSH(matcher->scratch, &matcher->known, (KnownReadings){kind, offset, readings});
    return readings;
}

// Matches the pieces from `index` on. `partial` holds what filled the earlier holes.
static void match_pieces(Matcher *matcher, const Reading *partial, size_t index, ReadingList *readings) {
    const Form *form = partial->operand->form;
    size_t offset = partial->end;
    for (; index < form->pieces.count && form->pieces.items[index].literal; index++)
        if (!match_literal(matcher, form->pieces.items[index].literal, &offset))
            return;
    if (index == form->pieces.count) {
        add_reading(matcher, readings, *partial->operand, offset, partial->penalty);
        return;
    }
    ReadingList fillers = match_kind(matcher, form->pieces.items[index].kind, offset);
    VECTOR_EACH (filler, &fillers) {
        Operand operand = *partial->operand;
        const Operand **holes = ARENA_ARRAY(matcher->scratch, const Operand *, form->pieces.count);
        for (size_t i = 0; operand.holes && i < index; i++)
            holes[i] = operand.holes[i];
        holes[index] = filler->operand;
        operand.holes = holes;
        match_pieces(matcher, &(Reading){&operand, filler->end, partial->penalty + filler->penalty}, index + 1,
                     readings);
    }
}

static void match_form(Matcher *matcher, const OperandKind *kind, Form *form, size_t offset, ReadingList *readings) {
    const Line *line = matcher->line;
    form_compile(line->set, form, line->diagnostics);
    if (++matcher->depth > DEEPEST_OPERAND)
        diagnostics_fail(line->diagnostics, form->definition.statement->position,
                         "operands are nested more than %d deep", DEEPEST_OPERAND);
    unsigned penalty = features_include(line->features, form->features) ? 0 : PENALTY_MISSING_FEATURE;
    match_pieces(matcher, &(Reading){&(Operand){.kind = kind, .form = form}, offset, penalty}, 0, readings);
    matcher->depth--;
}

static void push_leaves(Arena *arena, const Operand *operand, OperandList *leaves) {
    if (!operand->form) {
        VECTOR_PUSH(arena, leaves, operand);
        return;
    }
    for (size_t i = 0; operand->holes && i < operand->form->pieces.count; i++)
        if (operand->holes[i])
            push_leaves(arena, operand->holes[i], leaves);
}

OperandList operand_leaves(Arena *arena, const Operand *operand) {
    OperandList leaves = {0};
    push_leaves(arena, operand, &leaves);
    return leaves;
}

FeatureSet operand_features(const Operand *operand) {
    if (!operand->form)
        return (FeatureSet){0};
    FeatureSet features = operand->form->features;
    for (size_t i = 0; operand->holes && i < operand->form->pieces.count; i++)
        if (operand->holes[i])
            features = features_union(features, operand_features(operand->holes[i]));
    return features;
}

static uint64_t hash_of_parts_taken(Arena *arena, const Operand *instruction) {
    OperandList leaves = operand_leaves(arena, instruction);
    uint64_t hash = 0;
    VECTOR_EACH (leaf, &leaves)
        if ((*leaf)->reference.virtual)
            hash = hash_mix(hash, (*leaf)->reference.class->width);
    return hash;
}

static const Operand *copy_operand(Arena *arena, const Operand *operand) {
    if (!operand)
        return NULL;
    Operand *copy = arena_copy(arena, operand, sizeof *operand);
    if (operand->holes) {
        const Operand **holes = ARENA_ARRAY(arena, const Operand *, operand->form->pieces.count);
        for (size_t i = 0; i < operand->form->pieces.count; i++)
            holes[i] = copy_operand(arena, operand->holes[i]);
        copy->holes = holes;
    }
    return copy;
}

Match match_line(const Line *line) {
    Arena *scratch = arena_scratch(line->arena);
    Matcher matcher = {line, scratch, .text = line->start.source->text, .furthest = line->start.offset};
    const char *text = arena_string(scratch, matcher.text + line->start.offset, line->end - line->start.offset);
    FormList candidates = instruction_set_candidates(scratch, line->set, text);
    ReadingList readings = {0};
    VECTOR_EACH (form, &candidates)
        match_form(&matcher, NULL, *form, line->start.offset, &readings);

    Match match = {.furthest = matcher.furthest};
    unsigned lowest = UINT32_MAX;
    VECTOR_EACH (reading, &readings) {
        if (skip_blanks(&matcher, reading->end) != line->end || reading->penalty > lowest)
            continue;
        if (reading->penalty < lowest || !match.instruction)
            match = (Match){reading->operand, false, matcher.furthest};
        else if (hash_of_parts_taken(scratch, reading->operand) != hash_of_parts_taken(scratch, match.instruction))
            match.is_ambiguous = true;
        lowest = reading->penalty;
    }
    match.instruction = copy_operand(line->arena, match.instruction);
    return match;
}
