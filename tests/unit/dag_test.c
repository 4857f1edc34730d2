// Only LLVM's own files run most of semantics/dag/, so a helper that was renamed under it would go unseen here.
#include "fixture.h"

#include "tablegen/selection.h"

typedef struct {
    Arena *arena;
    Map bound;    // Anywhere in the file.
    Map *methods; // The functions that are defined inside a statement, in this file or an earlier one.
    StringList used;
} Uses;

static void bind_names(Uses *uses, const Names *bound) {
    VECTOR_EACH (name, bound)
        map_put_string(uses->arena, &uses->bound, name->text, uses);
}

// The holes of templates and the parameters of signatures are the words before a colon.
static void bind_words(Uses *uses, const char *text) {
    for (size_t length = 0; *text; text += MAX(length, 1)) {
        length = text_word_length(text, "");
        if (length && text[length] == ':')
            map_put_string(uses->arena, &uses->bound, arena_string(uses->arena, text, length), uses);
    }
}

static void visit_expression(Uses *uses, const Expression *expression) {
    if (!expression)
        return;
    if (expression->kind == EXPRESSION_NAME ||
        (expression->kind == EXPRESSION_METHOD && !map_get_string(uses->methods, expression->name.text)))
        VECTOR_PUSH(uses->arena, &uses->used, expression->name.text);
    if (expression->kind == EXPRESSION_TEXT)
        bind_words(uses, expression->name.text);
    bind_names(uses, &expression->names);
    VECTOR_EACH (operand, &expression->operands)
        visit_expression(uses, *operand);
}

static void visit_block(Uses *uses, const Block *block) {
    VECTOR_EACH (each, block) {
        const Statement *statement = *each;
        if (statement->name.text)
            map_put_string(uses->arena, &uses->bound, statement->name.text, uses);
        VECTOR_EACH (inner, &statement->body)
            if ((*inner)->kind == STATEMENT_FUNCTION)
                map_put_string(uses->arena, uses->methods, (*inner)->name.text, uses->methods);
        bind_names(uses, &statement->names);
        visit_expression(uses, statement->target);
        visit_expression(uses, statement->value);
        visit_block(uses, &statement->body);
        visit_block(uses, &statement->otherwise);
    }
}

// A file may call a method that a later one defines.
static void find_methods(Arena *arena, SourceList sources, Map *methods) {
    Diagnostics diagnostics = {.arena = arena};
    VECTOR_EACH (source, &sources)
        visit_block(&(Uses){.arena = arena, .methods = methods},
                    (Block[]){syntax_parse_file(arena, *source, &diagnostics)});
}

static void check_file(Arena *arena, const Platform *platform, const Source *source, Map *methods) {
    Diagnostics diagnostics = {.arena = arena};
    Uses uses = {.arena = arena, .methods = methods};
    Block file = syntax_parse_file(arena, source, &diagnostics);
    bind_words(&uses, "result: lane: size: kind: alignment:");
    visit_block(&uses, &file);
    assert_true(uses.used.count > 0);
    VECTOR_EACH (name, &uses.used)
        if (!map_get_string(&uses.bound, *name) && !scope_find(platform->library->globals, name_of(*name)))
            fail_msg("%s: '%s' is not defined for %s", source->path, *name, platform->target->name);
}

static void every_name_is_defined(void **state) {
    Arena *arena = *state;
    Diagnostics diagnostics = {.arena = arena};
    Platforms *platforms = platforms_create(arena, &(StringList){0}, &diagnostics);
    StringList targets = target_names(arena);
    VECTOR_EACH (target, &targets) {
        const Platform *platform = platforms_get_with_nodes(platforms, *target);
        const char *const folders[] = {"cpp", "generic", *target};
        Map methods = {0};
        assert_int_equal(diagnostics.errors.count, 0);
        scope_define_builtins(arena, platform->library->globals, SELECTOR_BUILTINS);
        find_methods(arena, files_embedded(arena, arena_format(arena, "semantics/%s/", *target)), &methods);
        for (size_t i = 0; i < COUNT_OF(folders); i++) {
            SourceList sources = files_embedded(arena, arena_format(arena, "semantics/dag/%s/", folders[i]));
            assert_true(sources.count > 0);
            find_methods(arena, sources, &methods);
            VECTOR_EACH (source, &sources)
                check_file(arena, platform, *source, &methods);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_name_is_defined)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
