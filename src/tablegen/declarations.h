// Holds an instruction to what its record declares, since every later pass believes the record.
#pragma once

#include "machine/packet.h"
#include "tablegen/operands.h"

typedef VECTOR(RegisterRef) RegisterRefList;

// The flags that one of LLVM's registers stands for, lowest bit first. The list is empty for any other register.
RegisterRefList declarations_flags(Selection *selection, const char *name);

// Declines if the record sets a field that specs/known/instruction-fields.xml does not accept.
void declarations_check_fields(Selection *selection, const Record *record);
// Gives the physical registers that the source names their values, as far as they are in `Uses`.
void declarations_set_inputs(const Operands *operands);
// Checks the features, `Defs`, `mayLoad`, `mayStore` and `Constraints` of an instruction that has just run, whose
// accesses and failures to allocate start at those places.
void declarations_check_run(const Operands *operands, const BoundInstruction *bound, size_t first_access,
                            size_t first_failure);
// The node has just run, and its accesses are those of the source from `first_access` on.
void declarations_check_intrinsic(Selection *selection, const Record *intrinsic, const Node *node, size_t first_access);
// After the last instruction: one of them must have set the flags that only the source's side effects stand for.
void declarations_check_end(Selection *selection);
