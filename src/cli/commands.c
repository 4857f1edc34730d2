#include "cli/command.h"

extern const Command VERIFY_COMMAND;
extern const Command VALIDATE_COMMAND;
extern const Command SELECT_COMMAND;
extern const Command SUPEROPT_COMMAND;
extern const Command CONFORM_COMMAND;
extern const Command INSTRUCTIONS_COMMAND;
extern const Command SPEC_COMMAND;
extern const Command MERGE_COMMAND;
extern const Command TABLEGEN_COMMAND;

const Command *const COMMANDS[] = {
    &VERIFY_COMMAND,
    &VALIDATE_COMMAND,
    &SELECT_COMMAND,
    &SUPEROPT_COMMAND,
    &CONFORM_COMMAND,
    &INSTRUCTIONS_COMMAND,
    &SPEC_COMMAND,
    &MERGE_COMMAND,
    &TABLEGEN_COMMAND,
    NULL, // The end.
};
