// Gives a rule's names their virtual registers, and reads its `emit` lines as instruction forms.
#pragma once

#include "machine/packet.h"
#include "rules/rule.h"

// Where a variable of the IR lives: in a register, in a condition, or nowhere.
typedef struct {
    VirtualRegister *virtual;
    const Representation *held;
    const Definition *condition;
} Home;

typedef struct {
    MachineRun *machine;
    Home *homes; // By variable.
    VECTOR(BoundInstruction) instructions;
} RuleBinding;

// What goes wrong is reported, or noted in the rule as unsupported. The binding can be run only if neither happened.
RuleBinding rule_bind(Rule *rule, Terms *terms, Constants *constants, Diagnostics *diagnostics);

// Says why a line matched no form: as an error, or by noting in the rule that it is not modelled.
void rule_explain_mismatch(Rule *rule, const Line *line, Match match, Constants *constants);
