// The text of each instruction, and its place in the user's file. LLVM's C API has neither, and printing one value
// takes time in proportion to its whole module, so the module is printed once.
#include "base/text.h"
#include "llvm/reading.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

static const char *indented(const char *line) {
    return line + strspn(line, " \t");
}

static bool starts_with_word(const char *text, const char *word, size_t length) {
    return strncmp(text, word, length) == 0 && !text_word_length(text + length, ".$-");
}

// A block may be labelled `define` too.
static bool starts_definition(const char *text) {
    return starts_with_word(text, "define", strlen("define")) && text[strlen("define")] != ':';
}

static const char *next_definition(const char *line) {
    while (*line && !starts_definition(indented(line)))
        line = next_line(line);
    return indented(line);
}

// escape = "\" ("\" | hex hex)
static const char *unescaped(Arena *arena, const char *at) {
    Text name = {.arena = arena};
    for (; *at && *at != '"' && *at != '\n'; at++) {
        char byte = *at;
        if (byte == '\\' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtoul((char[]){at[1], at[2], 0}, NULL, 16);
            at += 2;
        } else if (byte == '\\' && at[1] == '\\') {
            at++;
        }
        text_append_span(&name, &byte, 1);
    }
    return text_string(&name);
}

static const char *defined_name(Arena *arena, const char *definition) {
    const char *name = definition + strcspn(definition, "@");
    name += *name == '@';
    return *name == '"' ? unescaped(arena, name + 1) : arena_string(arena, name, text_word_length(name, ".$-"));
}

void listing_index(IrModule *module) {
    const char *text = module->source->text;
    Map places = {0};
    for (const char *line = next_definition(text); *line; line = next_definition(next_line(line)))
        map_put_string(module->arena, &places, defined_name(module->arena, line), (void *)line);
    for (LLVMValueRef value = LLVMGetFirstFunction(module->module); value; value = LLVMGetNextFunction(value)) {
        if (LLVMIsDeclaration(value) || LLVMGetLinkage(value) == LLVMAvailableExternallyLinkage)
            continue;
        size_t length = 0;
        const char *name = LLVMGetValueName2(value, &length);
        name = arena_string(module->arena, name, length);
        const char *place = map_get_string(&places, name);
        // LLVM's mark for a name that must not be decorated is no part of the symbol.
        Defined defined = {value, name + (*name == '\1'), {module->source, place ? (size_t)(place - text) : 0}, NULL};
        VECTOR_PUSH(module->arena, &module->functions, defined);
    }
}

static void print_module(IrModule *module) {
    if (!module->listing) {
        char *text = LLVMPrintModuleToString(module->module);
        module->listing = arena_string(module->arena, text, strlen(text));
        LLVMDisposeMessage(text);
    }
    const char *line = module->listing;
    Defined *defined = module->functions.items;
    for (LLVMValueRef value = LLVMGetFirstFunction(module->module); value; value = LLVMGetNextFunction(value)) {
        if (LLVMIsDeclaration(value))
            continue;
        line = next_definition(line);
        if (defined < module->functions.items + module->functions.count && defined->value == value)
            defined++->listing = line;
        line = next_line(line);
    }
}

const char *reader_listing(IrModule *module) {
    if (!module->listing)
        print_module(module);
    return module->listing;
}

const char *reader_function_listing(IrModule *module, size_t index) {
    if (!module->functions.items[index].listing)
        print_module(module);
    return module->functions.items[index].listing;
}

// LLVM indents an instruction by two spaces, and anything else in a body by more or by none.
static const char *next_instruction(const char *line) {
    while (*line && !(line[0] == ' ' && line[1] == ' ' && line[2] != ' ' && line[2] != ']'))
        line = next_line(line);
    return line;
}

// The next line of the user's function that starts with the same word, or else NULL. LLVM may have upgraded it.
static const char *find_in_source(const char *line, const char *text) {
    size_t length = strcspn(text, " ");
    for (; *line && *line != '}'; line = next_line(line))
        if (starts_with_word(indented(line), text, length))
            return indented(line);
    return NULL;
}

static void note_source(Reading *reading, LLVMValueRef value, const char *text) {
    unsigned line = LLVMGetDebugLocLine(value);
    unsigned length = 0;
    const char *file = line ? LLVMGetDebugLocFilename(value, &length) : NULL;
    if (file)
        map_put_string(reading->arena, &reading->function->sources, text,
                       arena_format(reading->arena, "%.*s:%u", (int)length, file, line));
}

void listing_read_function(Reading *reading, Defined *defined) {
    if (!defined->listing)
        print_module(reading->module);
    assert(defined->listing);
    const char *line = next_line(defined->listing);
    Position position = defined->position;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(defined->value); block;
         block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef value = LLVMGetFirstInstruction(block); value; value = LLVMGetNextInstruction(value)) {
            line = indented(next_instruction(line));
            const char *text = arena_string(reading->arena, line, strcspn(line, "\n"));
            const char *found = find_in_source(next_line(position.source->text + position.offset), text);
            if (found)
                position.offset = (size_t)(found - position.source->text);
            map_put(reading->arena, &reading->listed, value,
                    arena_copy(reading->arena, &(Listed){text, position}, sizeof(Listed)));
            note_source(reading, value, text);
            line = next_line(line);
        }
    }
}
