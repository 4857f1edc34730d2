// Turns the conditions that an instruction puts on its registers' numbers into what the allocator understands.
#pragma once

#include "machine/run.h"
#include "select/effects.h"

// Sets `allowed`, `keeps_apart` and the rigid group. Returns false if no assignment was found.
bool relations_derive(MachineRun *run, Effects *effects);
