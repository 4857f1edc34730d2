// The machine's stack. It is a region of its own, and the code must keep to its frame: from the end of its arguments
// down to the stack pointer, and the red zone below that.
#pragma once

#include "function/convention.h"
#include "function/levels.h"
#include "machine/run.h"

extern const char STACK_FUNCTION[]; // From an offset to the byte that was there on entry.
extern const char STACK_OBJECT_GIVEN[];
extern const char STACK_OBJECT_OUTSIDE[];

// An alloca or a byval argument that has a place in the frame. Its bytes belong to ordinary memory.
typedef struct {
    ByteRange range;
    size_t entered; // One more than the step by which it came into the frame, or 0.
} FrameObject;

typedef struct {
    Terms *terms;
    MachineRun *run;
    Region region; // Its base is the stack pointer on entry, and its size is that of the arguments.
    uint64_t alignment;
    unsigned red_zone;
    unsigned object_reach; // How far below the stack pointer an object may lie.
    uint64_t room;         // How deep a frame the IR accounts for.
    FailureList excesses;  // When the frame is deeper than that, or STACK_OBJECT_OUTSIDE by a pointer from elsewhere.
    Map drifts;            // How far each way of aligning the stack pointer can move it.
    TermList lemmas;       // Those bounds, which the claim must require.

    VECTOR(FrameObject) objects;
    bool is_closed; // None of those may come into the frame any more, as from a loop on.
    TermList given; // Where the arguments of each call end.
    Levels levels;
    VECTOR(ByteRange) slots; // The other bytes that have been written. None meets another of its base.
    Map outside;             // From a stack pointer to whether some object is then outside the frame.
    bool
        is_rough; // The run only serves a guess, so an access at an offset that is not known is taken to meet no other.
} Stack;

// Sets the run's stack pointer, and adds the region to its memory.
Stack *stack_create(MachineRun *run, const Function *function, const Passing *passing);
// Says what some bytes hold before the code runs.
void stack_fill(Stack *stack, int64_t offset, Term *bytes);

// `makes_calls` says that the object cannot lie in the red zone.
void stack_add_object(Stack *stack, Term *address, uint64_t size, bool makes_calls);
// The code may make a dynamic alloca there. It then has no red zone.
void stack_add_level(Stack *stack, const Region *place);
// Whether it depends on nothing but where the stack lies.
bool stack_is_fixed(const Stack *stack, Term *address);
bool stack_are_apart(Stack *stack, ByteRange a, ByteRange b);
// Whether the address lies less than `least` bytes above the base.
Term *stack_is_below(Stack *stack, Term *address, Term *base, int64_t least);

Term *stack_pointer(Stack *stack);
// Requires of the accesses from `first` on, which an instruction made while the stack pointer moved from `before` to
// where it is, that those to the stack lie in the frame.
void stack_check(Stack *stack, size_t first, Term *before);
// What has left the frame in that move, on one of the paths that go on from it, becomes arbitrary.
void stack_release(Stack *stack, Term *before, Term *reached);
// A callee may overwrite all that is less than `size` bytes above its stack pointer. A tail call's takes the frame.
void stack_give_to_callee(Stack *stack, Term *pointer, uint64_t size, bool is_tail);
// Forgets what the steps from this one on have done.
void stack_rewind(Stack *stack, size_t step);
