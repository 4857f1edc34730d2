// Tests each instruction form of a target against its assembler and its oracles.
#pragma once

#include "conform/conform.h"

void conform_instructions(Arena *arena, const ConformOptions *options, const Platform *platform, Report *report);
