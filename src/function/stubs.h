// Gets code for the rest of a module when llc fails on some of its functions, by giving those empty bodies.
#pragma once

#include "function/llc.h"
#include "llvm/reader.h"

typedef struct {
    const Llc *llc;
    const char *path;
    const Text *bytes;
    const IrModule *module;
    const char **failures; // For each function, how llc failed on it, or NULL. Start it zeroed.
    Text *culprit;         // See ModulesOptions.
} Stubs;

// Returns how llc failed, if that is not down to a few functions. Otherwise NULL.
const char *stubs_compile(const Stubs *stubs, bool wants_object, Text *output);
