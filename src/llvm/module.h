// A module of LLVM IR, read from text, with the machine that it is for. For use between the files of this folder.
#pragma once

#include "machine/target.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

typedef struct {
    LLVMContextRef context;
    LLVMTargetMachineRef machine;
    LLVMModuleRef module;
    const char *error; // The first line of LLVM's complaint, or NULL.
} Module;

// `features` is in LLVM's spelling, as in "+avx,+bmi". Close the module even if it has an error.
Module module_open(Arena *arena, const Target *target, const char *features, const char *text);
// Sets the error unless the module is valid IR, and returns whether it has none.
bool module_verify(Arena *arena, Module *module);
void module_close(Module *module);

// Disposes of one of LLVM's messages, and returns its first line.
const char *module_take_message(Arena *arena, char *message);
