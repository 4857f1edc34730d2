// libFuzzer's way into the parser that the variable PARSER names. scripts/fuzz runs it.
#include "../unit/parsers.h"

#include "base/text.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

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
