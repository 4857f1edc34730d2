// The text is edited, and not the module, because an older llc cannot read what our LLVM prints.
#include "function/stubs.h"

enum {
    MOST_FAILURES = 32, // Each costs a run of llc, or several if llc does not name the function.
};

typedef enum {
    KEEP_ALL,
    KEEP_SIGNATURE, // So that its callers get the same code.
    KEEP_NAME,
} Kept;

// The next character that is not in a string or a comment, or the end.
static const char *skip(const char *at) {
    if (*at == '"' || *at == ';')
        at = strchrnul(at + 1, *at == '"' ? '"' : '\n');
    return at + (*at != '\0');
}

// Past the bracket that closes the first such opening one.
static const char *past_group(const char *at, const char *brackets) {
    for (unsigned depth = 0; *at; at = skip(at)) {
        depth += *at == brackets[0];
        if (*at == brackets[1] && depth && !--depth)
            return at + 1;
    }
    return at;
}

static const char *find(const char *at, char wanted) {
    while (*at && *at != wanted)
        at = skip(at);
    return at;
}

// Returns the end of the definition. Its lines are kept, for llc's messages.
static const char *add_stub(Text *text, const char *definition, Kept kept) {
    const char *name = find(definition, '@');
    const char *body = find(past_group(name, "()"), '{');
    const char *end = past_group(body, "{}");
    if (kept == KEEP_SIGNATURE) {
        text_append_span(text, definition, (size_t)(body - definition));
    } else {
        bool is_local =
            text_starts_with(definition, "define internal") || text_starts_with(definition, "define private");
        text_format(text, "define %svoid %.*s() ", is_local ? "internal " : "", (int)(find(name, '(') - name), name);
    }
    text_append(text, "{ unreachable }");
    for (const char *at = kept == KEEP_SIGNATURE ? body : definition; at < end; at++)
        text_append(text, *at == '\n' ? "\n" : "");
    return end;
}

typedef struct {
    const Stubs *stubs;
    Arena *arena;
    size_t count;
    Kept *kept;
    bool wants_object;
    size_t first;      // The functions before it are known to compile, and are passed over to find the next failure.
    bool is_bisecting; // llc then gets even an unchanged text as it gets the others.
} Isolation;

// The functions from `limit` on keep only their names.
static ToolFailure compile(const Isolation *isolation, size_t limit, Text *output) {
    const Stubs *stubs = isolation->stubs;
    const Source *source = reader_source(stubs->module);
    Text text = {.arena = isolation->arena};
    const char *copied = source->text;
    for (size_t i = 0; i < isolation->count; i++) {
        Kept kept = i < limit ? isolation->kept[i] : KEEP_NAME;
        kept = i < isolation->first ? MAX(kept, KEEP_SIGNATURE) : kept;
        const char *definition = source->text + reader_function_position(stubs->module, i).offset;
        if (kept == KEEP_ALL || definition < copied || !text_starts_with(definition, "define"))
            continue;
        text_append_span(&text, copied, (size_t)(definition - copied));
        copied = add_stub(&text, definition, kept);
    }
    bool is_changed = copied != source->text || isolation->is_bisecting;
    if (is_changed)
        text_append(&text, copied);
    *output = (Text){.arena = isolation->arena};
    return llc_compile(stubs->llc, stubs->path, stubs->bytes, source, is_changed ? text_string(&text) : NULL,
                       isolation->wants_object, output);
}

// The first function that llc fails on, or the number of functions if the failure does not depend on them.
static size_t bisect(const Isolation *isolation, ToolFailure *failure) {
    Text output;
    if (compile(isolation, 0, &output).message || !compile(isolation, isolation->count, &output).message)
        return isolation->count;
    size_t passing = 0;
    for (size_t failing = isolation->count; passing + 1 < failing;) {
        size_t middle = (passing + failing) / 2;
        ToolFailure outcome = compile(isolation, middle, &output);
        if (outcome.has_hung)
            return isolation->count;
        *(outcome.message ? &failing : &passing) = middle;
        *failure = outcome.message ? outcome : *failure;
    }
    return passing;
}

static size_t culprit_of(const Isolation *isolation, ToolFailure *failure) {
    for (size_t i = 0; i < isolation->count && failure->function; i++)
        if (text_equal(reader_function_name(isolation->stubs->module, i), failure->function))
            return i;
    Isolation bisecting = *isolation;
    bisecting.is_bisecting = true;
    return bisect(&bisecting, failure);
}

const char *stubs_compile(const Stubs *stubs, bool wants_object, Text *output) {
    size_t count = reader_function_count(stubs->module);
    Isolation isolation = {stubs, output->arena, count, ARENA_ARRAY(output->arena, Kept, count),
                           .wants_object = wants_object};
    for (size_t i = 0; i < count; i++)
        isolation.kept[i] = stubs->failures[i] ? KEEP_SIGNATURE : KEEP_ALL;
    const char *first = NULL;
    for (unsigned failures = 0; failures <= MOST_FAILURES; failures++) {
        ToolFailure failure = compile(&isolation, count, output);
        if (!failure.message && isolation.first) {
            isolation.first = 0;
            failure = compile(&isolation, count, output);
        }
        if (!failure.message)
            return NULL;
        if (stubs->culprit && (failure.function || count == 1)) {
            text_append(stubs->culprit, failure.function ? failure.function : "");
            return failure.message;
        }
        first = first ? first : failure.message;
        size_t culprit = failure.has_hung ? count : culprit_of(&isolation, &failure);
        if (culprit == count || isolation.kept[culprit] == KEEP_NAME)
            break;
        if (isolation.kept[culprit]++ == KEEP_ALL)
            stubs->failures[culprit] = failure.message;
        isolation.first = failures ? culprit : 0;
    }
    return first;
}
