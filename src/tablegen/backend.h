// One of LLVM's backends, as TableGen describes it, beside our own description of the same target.
#pragma once

#include "prove/platform.h"
#include "tablegen/outputs.h"

typedef struct {
    const Platform *platform;
    Outputs outputs;
    RecordList subregisters; // In the order of their numbers.
    Map enumerators;         // From a name in C++, such as "ISD::SETEQ", to an int64_t.
} Backend;

// The first operand of an intrinsic's node becomes the name of its record, in place of its number. Returns NULL after
// reporting an error.
Backend *backend_load(Arena *arena, const Platform *platform, const OutputOptions *options, Diagnostics *diagnostics);

const Record *backend_record(const Backend *backend, const char *name);
// A global of semantics/dag/, or a value of no kind.
Value backend_global(const Backend *backend, const char *name);
const char *backend_intrinsic_name(Arena *arena, const Record *intrinsic);

// Reads the name of a simple value type. A floating-point format that has no arithmetic here, such as bf16, gets lanes
// of pointers, which only the nodes that move bits accept.
bool backend_shape(const Backend *backend, const char *type, Shape *shape);
// The number that stands for the type in C++. See semantics/dag/cpp/types.sem.
int64_t backend_type_code(Shape shape);

// Our class for the registers of LLVM's class, or for its one register, among those that the features allow. Or NULL.
const RegisterClass *backend_class(Arena *arena, const Backend *backend, const Record *record, FeatureSet features,
                                   unsigned *number);
// How many bits of a register LLVM's class is sure to keep, or 0 if that depends on the subtarget.
unsigned backend_class_size(Arena *arena, const Backend *backend, const Record *class);
