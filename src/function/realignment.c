#include "function/realignment.h"

#include "targets/port.h"

uint64_t realignment_on_entry(const Function *function) {
    const Target *target = function->platform->target;
    bool realigns = map_get_string(&function->ir->attributes, "stackrealign") ||
                    function->ir->stack_alignment >= target->convention.stack_alignment;
    return realigns && port_of(target)->convention->realigns_stack ? target->layout.pointer_width / 8
                                                                   : target->convention.stack_alignment;
}

bool realignment_is_needed(const Function *function) {
    uint64_t usual = function->platform->target->convention.stack_alignment;
    return realignment_on_entry(function) < MAX(function->ir->stack_alignment, usual);
}
