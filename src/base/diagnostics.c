#include "base/diagnostics.h"

#include "base/text.h"

enum {
    LONGEST_EXCERPT = 2000,
};

static const char *copy_string(Diagnostics *diagnostics, const char *string) {
    return arena_string(diagnostics->arena, string, strlen(string));
}

static bool is_repeat(const Diagnostic *a, const Diagnostic *b) {
    return a->line == b->line && a->column == b->column && text_equal(a->file, b->file) &&
           (a->line || text_equal(a->message, b->message));
}

bool diagnostics_add(Diagnostics *diagnostics, Diagnostic diagnostic) {
    Arena *arena = diagnostics->arena;
    size_t count = diagnostics->errors.count;
    const char *key = arena_format(arena, "%s:%u:%u:%s", diagnostic.file, diagnostic.line, diagnostic.column,
                                   diagnostic.line ? "" : diagnostic.message);
    const size_t *known = map_get_string(&diagnostics->seen, key);
    if (known && *known < count && is_repeat(&diagnostics->errors.items[*known], &diagnostic))
        return false;
    map_put_string(arena, &diagnostics->seen, key, arena_copy(arena, &count, sizeof count));
    diagnostic.file = copy_string(diagnostics, diagnostic.file);
    diagnostic.message = copy_string(diagnostics, diagnostic.message);
    diagnostic.excerpt = copy_string(diagnostics, diagnostic.excerpt);
    VECTOR_PUSH(diagnostics->arena, &diagnostics->errors, diagnostic);
    return true;
}

static void add_at(Diagnostics *diagnostics, Position position, const char *message) {
    LineAndColumn place = position_resolve(position);
    const char *excerpt = place.line_length > LONGEST_EXCERPT
                              ? ""
                              : arena_string(diagnostics->arena, place.line_start, place.line_length);
    diagnostics_add(diagnostics, (Diagnostic){place.path, place.line, place.column, message, excerpt});
}

void diagnostics_error(Diagnostics *diagnostics, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_at(diagnostics, position, arena_format_list(diagnostics->arena, format, arguments));
    va_end(arguments);
}

void diagnostics_file_error(Diagnostics *diagnostics, const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(diagnostics->arena, format, arguments);
    va_end(arguments);
    diagnostics_add(diagnostics, (Diagnostic){.file = path, .message = message, .excerpt = ""});
}

bool diagnostics_try(Diagnostics *diagnostics, void (*attempt)(void *), void *context) {
    jmp_buf recovery;
    jmp_buf *outer = diagnostics->recovery;
    if (setjmp(recovery)) {
        diagnostics->recovery = outer;
        return false;
    }
    diagnostics->recovery = &recovery;
    attempt(context);
    diagnostics->recovery = outer;
    return true;
}

void diagnostics_abandon(Diagnostics *diagnostics) {
    if (!diagnostics->recovery)
        fatal("nothing to abandon: %s", diagnostics->errors.count ? VECTOR_LAST(&diagnostics->errors).message : "");
    longjmp(*diagnostics->recovery, 1);
}

void diagnostics_fail(Diagnostics *diagnostics, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_at(diagnostics, position, arena_format_list(diagnostics->arena, format, arguments));
    va_end(arguments);
    diagnostics_abandon(diagnostics);
}
