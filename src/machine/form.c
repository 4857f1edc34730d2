#include "machine/form.h"

#include "base/text.h"
#include "machine/run.h"

#include <ctype.h>

static Form *form_create(Arena *arena, Definition definition) {
    Form *form = ARENA_NEW(arena, Form);
    form->definition = definition;
    return form;
}

static Value kind_value(Arena *arena, OperandKind kind) {
    return (Value){.kind = VALUE_OPERAND_KIND, .operand_kind = arena_copy(arena, &kind, sizeof kind)};
}

static OperandKind *make_syntax_kind(Arena *arena, const char *name, DefinitionList alternatives) {
    OperandKind kind = {.is = OPERAND_SYNTAX, .name = name};
    VECTOR_EACH (alternative, &alternatives)
        VECTOR_PUSH(arena, alternative->statement->is_control ? &kind.control_alternatives : &kind.alternatives,
                    form_create(arena, *alternative));
    return kind_value(arena, kind).operand_kind;
}

static Value call_range(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    OperandKind kind = {.is = OPERAND_RANGE, .name = "immediate"};
    kind.lowest = value_to_number(interpreter, arguments[0], INT64_MIN, INT64_MAX);
    kind.highest = value_to_number(interpreter, arguments[1], kind.lowest, INT64_MAX);
    return kind_value(interpreter->arena, kind);
}

static Value call_data(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    unsigned width = (unsigned)value_to_number(interpreter, arguments[0], 1, WORD_BITS);
    return kind_value(interpreter->arena, (OperandKind){.is = OPERAND_DATA, .name = "immediate", .width = width});
}

static const Builtin KIND_BUILTINS[] = {
    {"range", 2, 2, call_range},
    {"data", 1, 1, call_data},
    {0},
};

void instruction_set_prepare(Library *library, const Target *target) {
    Arena *arena = library->arena;
    library->make_operand_kind = make_syntax_kind;
    scope_define_builtins(arena, library->globals, KIND_BUILTINS);
    scope_define_builtins(arena, library->globals, MACHINE_BUILTINS);
    scope_define_builtins(arena, library->globals, CONTROL_BUILTINS);
    VECTOR_EACH (each, &target->classes) {
        const RegisterClass *class = *each;
        OperandKind kind = {.is = OPERAND_REGISTER, .name = class->name, .class = class};
        scope_define(arena, library->globals, name_of(class->name), kind_value(arena, kind));
        for (unsigned number = 0; number < MOST_REGISTERS_IN_CLASS; number++) {
            const char *name = class->registers[number];
            if (name && !scope_find_own(library->globals, name_of(name)))
                scope_define(arena, library->globals, name_of(name),
                             machine_register_value(arena, (RegisterRef){.class = class, .number = number}));
        }
    }
}

// A hole is `<name:kind>`. Any other `<` is literal.
static bool starts_hole(const char *text) {
    return text[0] == '<' && text_is_word_character(text[1]) && !isdigit((unsigned char)text[1]) &&
           text[1 + text_word_length(text + 1, "")] == ':';
}

static const char *hole_end(const char *text) {
    for (int depth = 0; *text && (*text != '>' || depth > 0); text++)
        depth += (*text == '(') - (*text == ')');
    return text;
}

static const char *key_of(Arena *arena, const char *template) {
    while (*template && !isalpha((unsigned char)*template))
        template = starts_hole(template) ? hole_end(template) : template + 1;
    return text_lower_case(arena, template, text_word_length(template, ""));
}

static void add_instruction(InstructionSet *set, Definition definition) {
    Arena *arena = set->library->arena;
    Form *form = form_create(arena, definition);
    const char *key = key_of(arena, definition.text);
    bool is_control = definition.statement->is_control;
    Map *by_key = is_control ? &set->control_forms_by_key : &set->forms_by_key;
    FormList *bucket = map_get_string(by_key, key);
    if (!bucket) {
        bucket = ARENA_NEW(arena, FormList);
        map_put_string(arena, by_key, key, bucket);
        if (!is_control)
            VECTOR_PUSH(arena, &set->keys, key);
    }
    VECTOR_PUSH(arena, bucket, form);
    VECTOR_PUSH(arena, is_control ? &set->control_forms : &set->forms, form);
}

InstructionSet *instruction_set_create(Library *library, const Target *target) {
    InstructionSet *set = ARENA_NEW(library->arena, InstructionSet);
    *set = (InstructionSet){.target = target, .library = library};
    VECTOR_EACH (definition, &library->definitions) {
        DefinitionKind kind = definition->statement->definition;
        if (kind == DEFINITION_INSTRUCTION) {
            add_instruction(set, *definition);
        } else if (kind == DEFINITION_CONDITION && !map_get_string(&set->conditions_by_name, definition->text)) {
            map_put_string(library->arena, &set->conditions_by_name, definition->text, definition);
            VECTOR_PUSH(library->arena, &set->conditions, definition->text);
        }
    }
    return set;
}

static void add_bucket(Arena *arena, const FormList *bucket, Map *added, FormList *candidates) {
    if (!bucket || map_get(added, bucket))
        return;
    map_put(arena, added, bucket, candidates);
    VECTOR_EACH (form, bucket)
        VECTOR_PUSH(arena, candidates, *form);
}

FormList instruction_set_candidates(Arena *arena, const InstructionSet *set, const char *line) {
    FormList candidates = {0};
    Map added = {0};
    for (const char *word = line; *word;) {
        const char *key = isalpha((unsigned char)*word) ? key_of(arena, word) : "";
        size_t length = strlen(key);
        for (size_t prefix = MIN(length, (size_t)WORD_BITS); prefix > 0; prefix--) {
            add_bucket(arena, map_get_span(&set->forms_by_key, key, prefix), &added, &candidates);
            if (set->admits_control)
                add_bucket(arena, map_get_span(&set->control_forms_by_key, key, prefix), &added, &candidates);
        }
        word += MAX(length, 1);
    }
    add_bucket(arena, map_get_string(&set->forms_by_key, ""), &added, &candidates);
    return candidates;
}

// hole = "<" name ":" (name | call) ">"
static Piece compile_hole(Interpreter *interpreter, Scanner *scanner, Scope *scope) {
    scanner_expect(scanner, "<");
    Piece hole = {.name = name_of(scanner_name(scanner, "the operand's name"))};
    scanner_expect(scanner, ":");
    Source *kind_text = arena_copy(scanner->arena, scanner->source, sizeof(Source));
    kind_text->length = (size_t)(hole_end(scanner_rest(scanner)) - scanner->source->text);
    kind_text->text = arena_string(scanner->arena, kind_text->text, kind_text->length);
    Scanner inner = *scanner;
    inner.source = kind_text;
    Value kind = interpreter_evaluate(interpreter, scope, syntax_parse_expression(&inner));
    if (kind.kind != VALUE_OPERAND_KIND)
        value_mismatch(interpreter, kind, "a register class, range(), data() or an operand");
    scanner->offset = inner.offset;
    scanner_expect(scanner, ">");
    hole.kind = kind.operand_kind;
    return hole;
}

static FeatureSet features_of(Interpreter *interpreter, const Target *target, Value value) {
    FeatureSet set = {0};
    if (value.kind != VALUE_LIST) {
        const char *name = value_to_string(interpreter, value);
        return target_expect_feature(target, name, interpreter->diagnostics, interpreter->position)->implied;
    }
    VECTOR_EACH (item, value.list)
        set = features_union(set, features_of(interpreter, target, *item));
    return set;
}

FeatureSet instruction_set_requirements(const InstructionSet *set, const Definition *definition,
                                        Diagnostics *diagnostics) {
    const Expression *features = definition->statement->features;
    if (!features)
        return (FeatureSet){0};
    Interpreter interpreter = library_interpreter(set->library, diagnostics);
    return features_of(&interpreter, set->target, interpreter_evaluate(&interpreter, definition->scope, features));
}

void form_compile(const InstructionSet *set, Form *form, Diagnostics *diagnostics) {
    if (form->is_compiled)
        return;
    const Statement *statement = form->definition.statement;
    Scope *scope = form->definition.scope;
    Interpreter interpreter = library_interpreter(set->library, diagnostics);
    Scanner scanner = library_scan_text(set->library, &form->definition, diagnostics);
    form->pieces.count = 0;
    for (const char *rest = form->definition.text; *rest; rest = form->definition.text + scanner.offset) {
        size_t length = 0;
        while (rest[length] && !starts_hole(rest + length))
            length++;
        scanner_advance(&scanner, length);
        VECTOR_PUSH(scanner.arena, &form->pieces,
                    length ? (Piece){.literal = arena_string(scanner.arena, rest, length)}
                           : compile_hole(&interpreter, &scanner, scope));
    }
    form->features = instruction_set_requirements(set, &form->definition, diagnostics);
    Value cost = statement->cost ? interpreter_evaluate(&interpreter, scope, statement->cost)
                                 : value_number(statement->definition == DEFINITION_INSTRUCTION);
    form->cost = (unsigned)value_to_number(&interpreter, cost, 0, INT16_MAX);
    form->is_compiled = true;
}
