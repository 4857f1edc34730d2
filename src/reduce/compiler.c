#include "reduce/compiler.h"

#include "function/llc.h"
#include "reduce/dialect.h"

#include <stdlib.h>

enum {
    SECONDS_FOR_VERSION = 20,
};

bool compiler_create(Arena *arena, const char *program, const ModulesOptions *options, Compiler *compiler,
                     Diagnostics *diagnostics) {
    static const char MARK[] = "LLVM version ";
    Command command = {.arguments = llc_command(arena, program, &(StringList){0})};
    if (!llc_exists(arena, &(Llc){.command = command.arguments})) {
        diagnostics_file_error(diagnostics, program, "there is no such program to run as llc");
        return false;
    }
    VECTOR_PUSH(arena, &command.arguments, "--version");
    Text output = {.arena = arena};
    tool_run(command, SECONDS_FOR_VERSION, "", &output);
    const char *version = strstr(text_string(&output), MARK);
    *compiler = (Compiler){program, DIALECT_NEWEST, .release = "(version unknown)"};
    if (version) {
        version += strlen(MARK);
        compiler->version = (unsigned)strtoul(version, NULL, 10);
        compiler->release = arena_string(arena, version, text_word_length(version, "."));
    }
    VECTOR_EACH (group, &options->llc_flags)
        *compiler = compiler_with(arena, compiler, *group);
    if (options->overrides.cpu)
        *compiler = compiler_with(arena, compiler, arena_format(arena, "-mcpu=%s", options->overrides.cpu));
    if (options->overrides.features)
        *compiler = compiler_with(arena, compiler, arena_format(arena, "-mattr=%s", options->overrides.features));
    return true;
}

bool compiler_flag_is_level(const char *flag) {
    return text_starts_with(flag + strspn(flag, "-"), "O");
}

bool compiler_flag_is_selector(const char *flag) {
    return strstr(flag, "-global-isel") || strstr(flag, "-fast-isel");
}

Compiler compiler_with(Arena *arena, const Compiler *compiler, const char *flags) {
    Compiler copy = *compiler;
    copy.flags.capacity = 0;
    StringList words = text_split(arena, flags, " ");
    // A value that follows its flag is joined to it, so that each flag is one word.
    VECTOR_EACH (word, &words) {
        const char *last = copy.flags.count ? VECTOR_LAST(&copy.flags) : "=";
        bool is_value = !strchr(last, '=') && (!strchr("-@", **word) || text_ends_with(last, "-mattr"));
        VECTOR_PUSH(arena, &copy.flags, *word);
        if (is_value)
            copy.flags.items[--copy.flags.count - 1] = arena_format(arena, "%s=%s", last, *word);
    }
    return copy;
}

const char *compiler_flags(Arena *arena, const Compiler *compiler, const char *module) {
    static const char OPAQUE[] = "-opaque-pointers";
    bool has_pointers = !text_equal(outline_replace(arena, module, "ptr", "", 0), module);
    Text text = {.arena = arena};
    if (compiler->version < FIRST_WITH_OPAQUE_POINTERS && has_pointers)
        text_append(&text, OPAQUE);
    VECTOR_EACH (flag, &compiler->flags) {
        if (text_equal(*flag, OPAQUE))
            continue;
        text_separate(&text, " ");
        text_append(&text, *flag);
    }
    return text_string(&text);
}

const char *compiler_name_in_batch(Arena *arena, size_t index) {
    return arena_format(arena, "@candidate.%zu", index);
}

const char *compiler_module(Arena *arena, const Compiler *compiler, const Outline *functions, size_t count) {
    Text text = {.arena = arena};
    text_append(&text, functions->context);
    for (size_t i = 0; i < count; i++)
        outline_append(&text, &functions[i], count > 1 ? compiler_name_in_batch(arena, i) : NULL);
    const char *printed = outline_normalise(arena, text_string(&text));
    return printed ? dialect_translate(arena, printed, compiler->version) : text_string(&text);
}
