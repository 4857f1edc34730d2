// What one iteration of a loop of the machine does to an arbitrary state. It only serves to guess a relation.
#pragma once

#include "function/walker.h"

// A register's cell, or else a slot of the stack.
typedef struct {
    Cell *cell;
    ByteRange slot;
    unsigned width;
} MachinePlace;

typedef VECTOR(MachinePlace) MachinePlaceList;

typedef struct {
    MachinePlace place;
    Term *value; // The variable, plus the table if there is one. Or else an address that the loop keeps there.
    Term *next;
    Term *variable; // Or NULL.
    Term *table;    // The start of the constants that it steps through, or NULL.
    bool is_live;
} SurveyedPlace;

typedef struct Survey {
    VECTOR(SurveyedPlace) places;
    unsigned first_term; // The terms that it made.
    unsigned end_term;
    Map definitions; // From the variables of its inner loops to their first values.
    Map likely;      // From those to a choice between that and the second.
    TermList used;
} Survey;

// Every cell, and every slot that has been written so far.
MachinePlaceList survey_places(Walker *walker);
Term *survey_read(const Walker *walker, MachinePlace place);
// Gives each place its value, and makes the rest of the stack arbitrary.
void survey_write(Walker *walker, const MachinePlaceList *places, Term *const *values);

// The loop starts in that state. The machine's state is spoilt.
const Survey *survey_of(Walker *walker, const FlowState *entry);
// Returns NULL for a slot that it does not know. The index is where to look first.
const SurveyedPlace *survey_find(const Survey *survey, MachinePlace place, size_t index);
void survey_forget_memory(Walker *walker);
// A callee may read any register, and write any memory.
void survey_note_call(Walker *walker);
