// Which object each pointer of a function is derived from, and what that promises about the accesses through it.
#pragma once

#include "ir/run.h"

Provenance *provenance_create(Arena *arena, const IrFunction *function, const IrOptions *options);
// Whether the callee may get the address of an object that was given a placement.
bool provenance_shows_frame(const Provenance *provenance, const IrCall *call);
// Whether that byte belongs to such an object.
Term *provenance_frame_holds(const IrRun *run, Term *address);
// Whether the address of any alloca or byval argument may be kept anywhere.
bool ir_lets_alloca_escape(Arena *arena, const IrFunction *function);
// Whether the callee may get the address of that alloca.
bool ir_shows_alloca(Arena *arena, const IrFunction *function, size_t variable, const IrCall *call);
// That instruction of the function is to run. Its accesses may be made by stand-ins, which have no index.
void provenance_move(Provenance *provenance, size_t block, size_t instruction);

// Gives an access of the running instruction its root and its class.
void provenance_label(IrRun *run, Access *access);
// Says when the accesses from `first` on, which the running instruction made, leave their objects. It has finished.
void provenance_check(IrRun *run, size_t first);
// At a cut, the phis and what the IR's own objects hold become arbitrary. So the address of such an object escapes if
// it has been stored, or is among the values that the phis are given.
void provenance_cut(IrRun *run, const IrEvent *event, const IrValue *values);
// The same where a loop goes round. What has escaped by then has done so for all the accesses of the next iteration.
void provenance_go_round(IrRun *run, const IrEvent *loop);
// Says when two accesses overlap although they were promised not to. With `assumes_no_aliasing`, that is promised of
// all accesses with different bases, which is more than any metadata can say.
void provenance_finish(IrRun *run, bool assumes_no_aliasing);
