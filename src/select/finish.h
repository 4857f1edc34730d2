// From allocated code to the text of a function: its frame, the order of its branches, its packets and its constants.
#pragma once

#include "base/text.h"
#include "select/code.h"
#include "targets/function.h"

typedef struct {
    uint64_t size; // How far the stack pointer is below where it was on entry.
    StringList prologue;
    StringList epilogue;      // With the return.
    StringList tail_epilogue; // Without it.
} StackFrame;

// One instruction, or one packet that a rule wrote.
typedef struct {
    const char *text;
    const char *origin;
    const Instruction *instruction; // NULL for a label, a branch, or a part of the frame.
    bool is_label;
    bool is_jump;
    bool is_barrier;     // Control does not go on to the next line.
    bool is_data;        // Directives, which are written as they are.
    bool joins_previous; // In one packet.
} OutputLine;

typedef VECTOR(OutputLine) OutputLines;

// Lays out a frame of at least `least` bytes. Returns false after noting a problem in the code.
bool finish_frame(Code *code, uint64_t least, StackFrame *frame);
// In leaves.c, for the frame.
void finish_leaves(Code *code);
// The lines of the function's body, without the copies and the jumps that are not needed.
OutputLines finish_lines(Code *code, const StackFrame *frame);
const char *finish_label(const Code *code, size_t block);
// Whether it only returns, which then stands in place of each jump to it.
bool finish_is_copied(const Code *code, const StackFrame *frame, const CodeBlock *block);
size_t finish_count(const Code *code, const OutputLines *lines);
// On a target with packets, joins neighbouring instructions where that changes nothing and the slots allow it.
void finish_packets(const Code *code, OutputLines *lines);
// In islands.c: the lines with the data that must be near them.
OutputLines finish_islands(const Code *code, const OutputLines *lines);
void finish_constant(Text *text, const PoolEntry *entry, const StringList *labels);
// The function with its directives and its constants.
const char *finish_text(const Code *code, const Function *function, const OutputLines *lines, bool explains);
// The directives that let an assembler take the code.
const char *finish_preamble(Arena *arena, const TargetInfo *machine);

// The instruction with its registers' names.
const char *finish_render(const Code *code, const Instruction *instruction);
