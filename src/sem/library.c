#include "sem/library.h"

#include "sem/builtins.h"

// One top-level statement, being loaded.
typedef struct {
    Library *library;
    Diagnostics *diagnostics;
    Scope *globals;
    Statement *statement;
    Interpreter interpreter; // Its steps carry over from statement to statement, so that their limit bounds the load.
} Loading;

Library *library_create(Arena *arena) {
    Library *library = ARENA_NEW(arena, Library);
    library->arena = arena;
    library->globals = scope_create_global(arena, NULL);
    scope_define_builtins(arena, library->globals, BIT_BUILTINS);
    scope_define_builtins(arena, library->globals, FLOAT_BUILTINS);
    scope_define_builtins(arena, library->globals, MEMORY_BUILTINS);
    scope_define(arena, library->globals, name_of("true"), value_boolean(true));
    scope_define(arena, library->globals, name_of("false"), value_boolean(false));
    return library;
}

Interpreter library_interpreter(const Library *library, Diagnostics *diagnostics) {
    return (Interpreter){
        .arena = library->arena, .diagnostics = diagnostics, .make_operand_kind = library->make_operand_kind};
}

Scanner library_scan_text(const Library *library, const Definition *definition, Diagnostics *diagnostics) {
    Position position = definition->statement->value->position;
    size_t length = strlen(definition->text);
    size_t *offsets = ARENA_ARRAY(library->arena, size_t, length + 1);
    for (size_t i = 0; i <= length; i++)
        offsets[i] = position.offset;
    Source *source = ARENA_NEW(library->arena, Source);
    *source =
        (Source){.text = definition->text, .length = length, .origin = position.source, .origin_offsets = offsets};
    return (Scanner){.arena = library->arena, .diagnostics = diagnostics, .source = source};
}

// The global that a top-level statement declares, or NULL.
static const Name *declared_name(const Statement *statement) {
    if (statement->kind == STATEMENT_FUNCTION || statement->kind == STATEMENT_OPERAND)
        return &statement->name;
    bool is_binding = statement->kind == STATEMENT_LET || statement->kind == STATEMENT_REF;
    return is_binding && statement->names.count == 1 ? &statement->names.items[0] : NULL;
}

static void declare(const Loading *loading, const Statement *statement) {
    const Name *name = declared_name(statement);
    if (!name)
        return;
    if (scope_find_own(loading->globals, *name))
        diagnostics_error(loading->diagnostics, statement->position, "'%s' is already defined", name->text);
    else
        scope_define(loading->library->arena, loading->globals, *name, (Value){0})->pending = statement;
}

static void load_statement(void *context) {
    Loading *loading = context;
    Library *library = loading->library;
    Statement *statement = loading->statement;
    Interpreter *interpreter = &loading->interpreter;
    size_t steps = interpreter->steps;
    *interpreter = library_interpreter(library, loading->diagnostics);
    interpreter->definitions = &library->definitions;
    interpreter->position = statement->position;
    interpreter->steps = steps;
    const Name *name = declared_name(statement);
    if (name)
        interpreter_force(interpreter, scope_find_own(loading->globals, *name));
    else if (statement->kind == STATEMENT_LET || statement->kind == STATEMENT_VAR || statement->kind == STATEMENT_REF)
        interpreter_fail(interpreter, "a global is one name, declared with 'let'");
    else
        interpreter_run(interpreter, scope_create(library->arena, loading->globals), &(Block){&statement, 1, 1});
}

static void load(Library *library, Scope *globals, const SourceList *sources, Diagnostics *diagnostics) {
    Loading loading = {.library = library, .diagnostics = diagnostics, .globals = globals};
    Block statements = {0};
    VECTOR_EACH (source, sources) {
        Block file = syntax_parse_file(library->arena, *source, diagnostics);
        VECTOR_EACH (statement, &file) {
            declare(&loading, *statement);
            VECTOR_PUSH(library->arena, &statements, *statement);
        }
    }
    VECTOR_EACH (statement, &statements) {
        loading.statement = *statement;
        if (!interpreter_is_spent(&loading.interpreter))
            diagnostics_try(diagnostics, load_statement, &loading);
    }
}

void library_load(Library *library, const SourceList *sources, Diagnostics *diagnostics) {
    load(library, library->globals, sources, diagnostics);
}

void library_extend(Library *library, const SourceList *sources, Diagnostics *diagnostics) {
    if (!sources->count)
        return;
    DefinitionList ours = library->definitions;
    library->definitions = (DefinitionList){0};
    load(library, scope_create_global(library->arena, library->globals), sources, diagnostics);
    VECTOR_EACH (definition, &ours)
        VECTOR_PUSH(library->arena, &library->definitions, *definition);
}
