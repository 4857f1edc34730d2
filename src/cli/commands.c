#include "cli/command.h"

extern const Command VERIFY_COMMAND;
extern const Command CONFORM_COMMAND;

const Command *const COMMANDS[] = {
    &VERIFY_COMMAND, &CONFORM_COMMAND,
    NULL, // The end.
};
