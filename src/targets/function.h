// An IR function on its target: the processor, the features and the float ABI that it is compiled for.
#pragma once

#include "ir/function.h"
#include "prove/platform.h"

typedef struct {
    const IrFunction *ir;
    const char *unsupported; // Why nothing can be claimed of it, or NULL. Then the rest may be missing.
    const Platform *platform;
    const char *triple;
    const char *cpu; // LLVM's name.
    FeatureSet features;
    const char *float_abi;
    // Those that it has as well in some builds of LLVM, and why nothing can be claimed of code that rests on them.
    FeatureSet disputed;
    const char *dispute; // NULL if all builds agree.
    bool passes_floats_as_integers;
    bool lacks_float_vectors; // Its vector registers hold only integers, whatever `features` says.
    // `features` cannot say these two, since its floating-point units imply both.
    bool lacks_upper_registers;
    bool lacks_double_precision;
    bool is_pic;
    bool is_for_library;      // A shared one.
    bool may_be_static;       // It is not `is_pic`, or its compiler may have ignored the module's flags, as llc does.
    uint64_t small_data_size; // The most that a variable may take, if another object is to put it in small data.
    // These two are known only where llc's flags are.
    bool has_small_code_model; // And not the tiny one.
    bool emulates_tls;
    // The flag or the attribute by which a return must be by a return instruction, and nothing else may be. Or NULL.
    const char *shadow_stack;
    bool tracks_jumps;       // An indirect jump must come to a landing pad.
    const char *landing_pad; // The instruction with which it must start, or NULL.
    const char *protection;  // The name of the flag or the attribute that asks for the last two.
    const char *doubt;       // Why a mismatch in floating point might be allowed after all, or NULL.
    // Against straight-line speculation: a barrier follows each indirect jump and return, and no call is indirect.
    bool hardens_jumps;
    bool hardens_calls;
    bool has_speculation_barrier; // The instruction `sb`.
    StringList float_options;     // Those of llc's that are on, such as "no-nans-fp-math". See function/fast_math.h.
} Function;
