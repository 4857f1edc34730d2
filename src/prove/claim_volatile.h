// What volatile accesses require.
#pragma once

#include "prove/claim.h"

// For claim_require_accesses. The machine makes each of them, and no more accesses at its place. What one epoch leaves
// out excuses nothing extra in another. `allows_stores` says that it may store where the IR does not.
void claim_require_volatile(Claim *claim, const Memory *machine, bool allows_stores);

// Execution need not go on after a volatile store, so undefined behaviour after one excuses nothing before it.
// While the code still owes such a store, it has none of the faults, meets the obligations from `first` on that name an
// instruction, and makes no extra access at the place of a volatile one.
void claim_require_until_volatile_stores(Claim *claim, const FailureList *faults, size_t first);
// For a function whose loops are cut. One iteration does not show what the others access, nor how many there are. So
// the code may make no access ahead of the IR.
void claim_require_volatile_in_loops(Claim *claim);
