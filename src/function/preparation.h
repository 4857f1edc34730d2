// What is done once for each IR file, in a worker: list its functions, and get its machine code as an object.
#pragma once

#include "function/clang.h"
#include "function/llc.h"
#include "function/setting.h"
#include "jobs/batch.h"
#include "object/object.h"

typedef struct {
    const BatchOptions *batch;
    Setting setting;
    Llc llc;               // Its command is empty if there is none.
    const char *code_path; // Or NULL.
    Text code;
    double cc_seconds;
    bool wants_only_ir;
    const char *suffix; // Follows the name of each function, or is NULL.
    Text *culprit;      // See ModulesOptions.
} Preparation;

// An object with "errors", and if there is something to check, "triple" and "functions", each of which has "index",
// "name", "line" and "column". With machine code it has "object" and perhaps "assembly", as preparation_unpack reads
// them. A "refusal" says why nothing can be claimed of the module, and "assumed" that nothing names its triple.
json_t *preparation_run(const Preparation *preparation, const char *path, const Text *bytes);
// The same for a C file. The answer has its "bitcode" too, and a function may have a "file" other than the unit's.
// With a "refusal" its "object" is only for the fingerprint, and may be in any format.
json_t *preparation_compile(const Preparation *preparation, const Unit *unit);
json_t *preparation_pack(Arena *arena, const char *bytes, size_t size);
Text preparation_unpack(Arena *arena, const json_t *packed);
// What messages call the IR of a unit, and the machine code for a file or a unit.
const char *preparation_ir_name(Arena *arena, const char *path);
const char *preparation_code_name(Arena *arena, const Preparation *preparation, const char *path);
