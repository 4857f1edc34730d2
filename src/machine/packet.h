// Runs a packet: instructions that all read before any of them writes, but for the values that they forward.
//
// On a target whose description has no <packets>, a packet is one instruction.
#pragma once

#include "machine/run.h"

typedef struct {
    Line line;
    const Operand *instruction;
} BoundInstruction;

// Runs each instruction after those that forward it a value, and commits. A packet with too many words is noted as
// unencodable, and two writes to the same bits as a fault. Whether it has the slots is left to the caller.
void packet_execute(MachineRun *run, const BoundInstruction *instructions, size_t count, Constants *constants);

// The packet as assembly, with stand-ins for its virtual registers and immediates that do not change its slots.
const char *packet_stand_in(Arena *arena, const BoundInstruction *instructions, size_t count);
