// A predicated instruction may have moved an address, so a question about it is asked of each of a few cases.
#pragma once

#include "sem/memory.h"

typedef struct {
    Term *address;
    Term *base;     // Optional. The cases are then those of the distance from it.
    Term *reached;  // Optional. Each case's has the conditions that lead to it.
    unsigned forks; // How many have been taken apart.
} AddressCase;

typedef Term *CaseAnswer(void *context, AddressCase one);

// A choice among the answers. If each of them is its case's own address, it is the address as it was.
Term *forks_answer(const Memory *memory, AddressCase whole, CaseAnswer *answer, void *context);
