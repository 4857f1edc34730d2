#include "function/llc.h"

#include "llvm/reader.h"

#include <unistd.h>

static const double MEGABYTE = 1e6;

static const char FRAME_POINTER[] = "\"frame-pointer\"";

StringList llc_command(Arena *arena, const char *program, const StringList *flags) {
    StringList command = text_split(arena, program, access(program, F_OK) == 0 ? "" : " ");
    VECTOR_EACH (group, flags) {
        StringList words = text_split(arena, *group, " ");
        VECTOR_EACH (word, &words)
            VECTOR_PUSH(arena, &command, *word);
    }
    return command;
}

bool llc_exists(Arena *arena, const Llc *llc) {
    return llc->command.count && child_find_program(arena, llc->command.items[0]);
}

// llc prefers a function's own attribute to a flag such as -mcpu, so that is renamed. Data, names and labels may be
// spelt the same.
static const char *without_attribute(Arena *arena, const char *text, const char *quoted) {
    char *copy = arena_string(arena, text, strlen(text));
    for (char *found = strstr(copy, quoted); found; found = strstr(found + 1, quoted))
        if (found > copy && !strchr("c@%!$", found[-1]) && found[strlen(quoted)] != ':')
            found[1] = '_';
    return copy;
}

static void add_flag(Arena *arena, Command *command, const char *name, const char *value) {
    if (value && *value)
        VECTOR_PUSH(arena, &command->arguments, arena_format(arena, "-%s=%s", name, value));
}

static Command prepare(Arena *arena, const Llc *llc, const char *path, const Text *bytes, const Source *text,
                       const char *edited) {
    Command command = {.processor_seconds = llc->processor_seconds};
    VECTOR_EACH (word, &llc->command)
        VECTOR_PUSH(arena, &command.arguments, *word);
    add_flag(arena, &command, "mtriple", llc->overrides.triple);
    add_flag(arena, &command, "mcpu", llc->overrides.cpu);
    add_flag(arena, &command, "mattr", llc->overrides.features);
    bool drops_attribute = llc->omits_frame_pointers && strstr(text->text, FRAME_POINTER);
    VECTOR_EACH (word, &llc->command)
        if (llc->omits_frame_pointers && text_matches_wildcards(*word, "-*frame-pointer*"))
            add_flag(arena, &command, "frame-pointer", "none");
    // The file itself will not do if it must be changed, has a byte-order mark, or was a pipe.
    bool is_as_saved = reader_is_bitcode(bytes->data, bytes->length) || text->length == bytes->length;
    if (edited || drops_attribute || llc->overrides.cpu || !is_as_saved || text_starts_with(path, "/dev/") ||
        text_equal(path, "-")) {
        const char *changed = edited ? edited : text->text;
        changed = llc->overrides.cpu ? without_attribute(arena, changed, "\"target-cpu\"") : changed;
        changed = drops_attribute ? without_attribute(arena, changed, FRAME_POINTER) : changed;
        command.input = child_create_file(changed, strlen(changed));
    }
    const char *const ending[] = {command.input ? "-" : command_path(arena, path), "-o", "-"};
    for (size_t i = 0; i < COUNT_OF(ending); i++)
        VECTOR_PUSH(arena, &command.arguments, ending[i]);
    return command;
}

double llc_seconds(const Llc *llc, size_t length) {
    return llc->seconds * (llc->is_per_megabyte ? MAX((double)length / MEGABYTE, 1) : 1);
}

ToolFailure llc_compile(const Llc *llc, const char *path, const Text *bytes, const Source *text, const char *edited,
                        bool wants_object, Text *output) {
    Command command = prepare(output->arena, llc, path, bytes, text, edited);
    add_flag(output->arena, &command, "filetype", wants_object ? "obj" : NULL);
    return tool_run(command, llc_seconds(llc, text->length), "--llc-timeout", output);
}

bool llc_accepts(Arena *arena, const Llc *llc, const char *triple, const char *instruction) {
    Llc plain = {.seconds = llc->seconds};
    for (size_t i = 0; i < llc->command.count && (!i || *llc->command.items[i] != '-'); i++)
        VECTOR_PUSH(arena, &plain.command, llc->command.items[i]);
    Text module = {.arena = arena};
    Text output = {.arena = arena};
    text_format(&module, "target triple = \"%s\"\nmodule asm \"%s\"\n", triple, instruction);
    const Source *source = source_create(arena, "-", module.data, module.length);
    return !llc_compile(&plain, "-", &module, source, NULL, false, &output).message;
}
