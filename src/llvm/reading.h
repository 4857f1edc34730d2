// What the files behind reader.h share.
#pragma once

#include "llvm/reader.h"

#include <llvm-c/Core.h>

#define WHOLE_FUNCTION ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

typedef VECTOR(LLVMBasicBlockRef) BlockList;

typedef struct {
    LLVMValueRef value;
    const char *name;
    Position position;
    const char *listing; // Where it starts in the module as LLVM prints it.
} Defined;

struct IrModule {
    Arena *arena;
    LLVMContextRef context;
    LLVMModuleRef module;
    const char *triple;
    const Source *source;
    const char *listing; // Made when it is first needed.
    VECTOR(Defined) functions;
    bool has_own_layout; // It names a datalayout, which need not be that of its triple.
    bool is_surveyed;    // The rest of this group is set.
    StringList flags;
    bool has_code_models;
    bool has_memory_tags;
    bool has_section_attributes;
    Map variables;                // See IrFunction.
    Map defined_functions;        // Likewise.
    Map own_symbols;              // Likewise.
    Map definitions;              // From a global value.
    Map values;                   // The reverse.
    const char *attribute_groups; // As LLVM prints them, once a variable has needed one.
    Map attribute_texts;
    VECTOR(const char *) metadata_names; // By kind, or NULL until it is needed.
};

// An instruction as LLVM prints it, and where the user wrote it.
typedef struct {
    const char *text;
    Position position;
} Listed;

typedef struct AliasTag AliasTag;

typedef struct {
    Arena *arena;
    IrModule *module;
    const IrOperations *operations;
    Diagnostics *diagnostics;
    IrFunction *function;
    Map listed;                      // From each instruction.
    Map variables;                   // From a value to its index.
    VECTOR(IrInstruction) constants; // What the constant expressions have become.
    VECTOR(const AliasTag *) alias_tags;
} Reading;

// Fills in the functions, with their places in the source.
void listing_index(IrModule *module);
void listing_read_function(Reading *reading, Defined *defined);

// Ends the reading, with "... is not modelled" as the reason.
_Noreturn void reading_refuse(Reading *reading, const char *format, ...) PRINTF_LIKE(2, 3);

const Type *reading_type(Reading *reading, LLVMTypeRef type);
// The same, for one whose layout in memory matters.
const Type *reading_memory_type(Reading *reading, LLVMTypeRef type);
size_t reading_add_variable(Reading *reading, LLVMValueRef value, const char *name, Position position);
// The variable of an argument, an instruction, a global or a constant expression.
size_t reading_variable(Reading *reading, LLVMValueRef value);
IrOperand reading_operand(Reading *reading, LLVMValueRef value);
IrOperand reading_constant(Reading *reading, LLVMValueRef value, const Type *type);

// The `blockaddress` of the block, or NULL.
LLVMValueRef reading_block_address(LLVMBasicBlockRef block);
// Gives each of the function's a variable.
void reading_labels(Reading *reading, LLVMValueRef function);

// Adds a global that the function has not named before, and returns its variable.
size_t reading_global(Reading *reading, LLVMValueRef value);
// All but `is_preemptible` and `is_dso_local`, which matter only where an address is taken.
IrLinkage reading_linkage(IrModule *module, LLVMValueRef value);
// Tells the function how it is linked, and what it must know of its module.
void reading_surroundings(Reading *reading, LLVMValueRef function);
// Reads it, and all that its initial value reaches, once for the module.
const IrDefinition *reading_definition(IrModule *module, LLVMValueRef value);
// The same with only its first four fields.
IrDefinition *reading_outline(IrModule *module, LLVMValueRef value);
// Gives the variable, whose data has been read, the section that its attributes name. False if that cannot be told.
bool reading_implied_section(IrModule *module, LLVMValueRef variable, IrDefinition *definition);
// Fills in the module's flags, variables and own symbols, once.
void reading_survey(IrModule *module);
bool reading_is_local(LLVMValueRef value);
bool reading_is_only_loaded(LLVMValueRef value, unsigned depth);
bool reading_is_dso_local(LLVMValueRef value);
// For what the C API does not tell of a global.
bool reading_is_printed_with(LLVMValueRef value, const char *words);
// The bits of an integer constant, from the lowest word up.
const uint64_t *reading_integer_words(Arena *arena, LLVMValueRef value, unsigned width);

// Takes the flags from the text. Returns the opcode, with the predicate if there is one.
const char *reading_words(Reading *reading, const char *text, StringList *flags);
// Returns false for one that does nothing. It takes a constant expression too.
bool reading_instruction(Reading *reading, LLVMValueRef value, Listed listed, IrInstruction *instruction);

// The function's attributes, convention, parameters and result.
void reading_signature(Reading *reading, LLVMValueRef function);
// A call to what is no intrinsic.
void reading_call(Reading *reading, LLVMValueRef value, IrInstruction *instruction);
// The call to the C library that a backend may make for the intrinsic, or NULL.
const IrCall *reading_routine(Reading *reading, LLVMValueRef value, const char *intrinsic);
// The intrinsic that a call of C's library means just the same as, or NULL.
const char *reading_as_intrinsic(Reading *reading, LLVMValueRef call);
// Whether the call, whose arguments have been read, is one of ir/builtins.h. One of sqrt gets llvm.sqrt's operation.
bool reading_may_be_in_line(Reading *reading, LLVMValueRef call, IrInstruction *instruction);
// For any other call: whether a backend may put something else in its place. If it may even reason about the callee's
// value, that becomes the function's excuse.
bool reading_may_be_replaced(Reading *reading, LLVMValueRef call);
// Reads a trap, llvm.va_start or llvm.va_copy as a call. Returns false for any other intrinsic.
bool reading_event(Reading *reading, LLVMValueRef call, const char *name, IrInstruction *instruction);
// Reads llvm.frameaddress(0) or llvm.returnaddress(0) as a copy of an input. Returns false for anything else.
bool reading_frame_input(Reading *reading, LLVMValueRef call, const char *name, IrInstruction *instruction);
// The function that it names, if that has the call's type. Otherwise NULL.
LLVMValueRef reading_direct_callee(LLVMValueRef call);
// How an argument or the result is passed. An attribute counts whether the call or its callee has it.
IrParameter reading_passing(Reading *reading, LLVMValueRef call, LLVMAttributeIndex index);
const char *reading_convention(Arena *arena, unsigned convention);
LLVMValueRef reading_metadata_node(const Reading *reading, LLVMValueRef value, const char *name);
// See `tags_apart` in IrFunction, which the second sets once all instructions are read.
size_t reading_alias_tag(Reading *reading, LLVMValueRef instruction);
void reading_relate_alias_tags(Reading *reading);
IrPromises reading_call_promises(Reading *reading, LLVMValueRef call, LLVMAttributeIndex index, LLVMTypeRef type);
IrPromises reading_result_promises(Reading *reading, LLVMValueRef call);
void reading_metadata(Reading *reading, LLVMValueRef value, IrPromises *promises);
// An attribute as LLVM prints it, such as "memory(argmem: read)".
const char *reading_attribute_text(Reading *reading, LLVMAttributeRef attribute);
// The same by name, for a function or a call. NULL if it does not have it.
const char *reading_attribute(Reading *reading, LLVMValueRef owner, LLVMAttributeIndex index, const char *name);

// These refuse whatever specs/known/ir/ does not list as modelled or harmless.

// All of a function but its body and its calling convention, which the target decides on.
void reading_check_function(Reading *reading, LLVMValueRef function);
void reading_check_global(Reading *reading, LLVMValueRef global);
// The name of some metadata of it that is neither modelled nor harmless, or NULL.
const char *reading_unknown_metadata(IrModule *module, LLVMValueRef global);
// Its metadata, and what a call has besides its operands.
void reading_check_instruction(Reading *reading, LLVMValueRef instruction);
void reading_check_flags(Reading *reading, const StringList *flags);

// Sets the function's excuse if it may break what its attributes promise. The blocks are in reverse postorder.
void reading_find_excuse(Reading *reading, LLVMValueRef function, const BlockList *blocks);
