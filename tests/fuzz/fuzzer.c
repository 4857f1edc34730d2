// libFuzzer's way into the parser that the variable PARSER names. scripts/fuzz runs it.
#include "../unit/parsers.h"

#include "base/child.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
ChildResult no_child(Arena *arena, const Child *child) __asm__("__wrap_child_run");

// The linker puts this in child_run's place. A child only asks LLVM's assembler, and would take most of the time.
ChildResult no_child(Arena *arena, const Child *child) {
    (void)arena;
    (void)child;
    return (ChildResult){false, "was not run", ""};
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *name = getenv("PARSER");
    const Parser *parser = PARSERS;
    while (parser->name && !(name && text_equal(parser->name, name)))
        parser++;
    if (!parser->name)
        fatal("PARSER must name a folder of tests/fuzz/inputs");
    parser_run(parser, (const char *)bytes, size);
    return 0;
}
