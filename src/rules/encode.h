// From a rule to its claim.
#pragma once

#include "ir/run.h"
#include "prove/claim.h"
#include "rules/binding.h"

typedef struct {
    Claim claim;
    MachineRun *machine;
    const IrRun *ir;
    RuleBinding binding;
    const char *undecided; // Why the rule cannot be called proved even if its claim is, or NULL.
} RuleClaim;

// Returns NULL if the rule has errors or is unsupported, which may only come out here. The rule then says which.
RuleClaim *rule_encode(Rule *rule, Terms *terms, Diagnostics *diagnostics);
