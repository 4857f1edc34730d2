// One of LLVM's backends, as TableGen describes it, beside our own description of the same target.
#pragma once

#include "machine/registers.h"
#include "prove/platform.h"
#include "tablegen/outputs.h"

typedef struct {
    const Platform *platform;
    Outputs outputs;
    RecordList subregisters; // In the order of their numbers.
    Map misplaced;           // From one of those to a register that has another of its parts under that index.
    Map enumerators;         // From a name in C++, such as "ISD::SETEQ", to an int64_t.
    Map features_by_name;    // To their records.
    Map features_by_field;   // From a field of the subtarget to the feature that makes it true, or "" if several do.
    const char *wrong_level; // Says which feature sets a field to the level of another, or is NULL.
    Map members;             // From a register class to a RecordList.
    Map inferred[2];         // The instructions that a pattern shows to load, and to store.
} Backend;

// The list in specs/known/.
extern const char INSTRUCTION_FIELDS[];

// The first operand of an intrinsic's node becomes the name of its record, in place of its number. Returns NULL after
// reporting an error.
Backend *backend_load(Arena *arena, const Platform *platform, const OutputOptions *options, Diagnostics *diagnostics);

const Record *backend_record(const Backend *backend, const char *name);
// A global of semantics/dag/, or a value of no kind.
Value backend_global(const Backend *backend, const char *name);
// In a global list of rows, the rest of the first whose key fits, or NULL. A key is wildcards, separated by `|`.
const Value *backend_look_up(const Backend *backend, const char *table, const char *key);
bool backend_key_matches(const char *wildcards, const char *name);
// Whether the instruction is mayStore, or else mayLoad: by its record, or as TableGen infers where that is unset.
bool backend_may_access(const Backend *backend, const Record *instruction, bool is_store);
// Those of a result, outermost first.
void backend_add_instructions(Arena *arena, const Backend *backend, const Tree *tree, RecordList *instructions);
// An AsmString in its first syntax: of `{first|second}` it keeps the first. Braces inside those are text.
const char *backend_first_variant(Arena *arena, const char *template);
const char *backend_intrinsic_name(Arena *arena, const Record *intrinsic);

// Reads the name of a simple value type. A floating-point format that has no arithmetic here, such as bf16, gets lanes
// of pointers, which only the nodes that move bits accept.
bool backend_shape(const Backend *backend, const char *type, Shape *shape);
// The number that stands for the type in C++. See semantics/dag/cpp/types.sem.
int64_t backend_type_code(Shape shape);

// Our class for the registers of LLVM's class, or for its one register, among those that the features allow. Or NULL.
const RegisterClass *backend_class(Arena *arena, const Backend *backend, const Record *record, FeatureSet features,
                                   unsigned *number);
// Where a physical register starts in its file.
int backend_first_bit(RegisterRef reference);
// How many bits of a register LLVM's class is sure to keep, or 0 if that depends on the subtarget.
unsigned backend_class_size(Arena *arena, const Backend *backend, const Record *class);
// Whether it has such a size, but RegInfos that overrule it.
bool backend_class_is_resized(Arena *arena, const Backend *backend, const Record *class);
