// A whole IR function as data: its code in blocks, what its attributes say, and the globals that it names.
#pragma once

#include "base/map.h"
#include "ir/code.h"

typedef enum {
    EXTEND_NONE,
    EXTEND_ZERO,
    EXTEND_SIGN,
} Extension;

typedef struct {
    size_t variable;
    Extension extension;
    IrPromises promises;
    uint64_t dereferenceable; // In bytes.
    bool may_be_null;         // Although it is dereferenceable otherwise.
    bool is_noalias;
    bool is_writable;
    uint64_t stack_alignment; // From `alignstack`, or 0.
    const Type *returned;     // What an `sret` pointer points to, or NULL.
    const Type *copied;       // The same for `byval`.
    bool is_inreg;
} IrParameter;

typedef enum {
    IR_BINDING_STRONG,
    IR_BINDING_LOCAL,
    IR_BINDING_WEAK,     // The linker may choose another definition.
    IR_BINDING_DECLARED, // It is defined elsewhere.
} IrBinding;

// How a function or a variable is linked.
typedef struct {
    IrBinding binding;
    const char *visibility; // "hidden" or "protected", or NULL for the default.
    bool is_preemptible;    // A strong definition that is not `dso_local`, so that the loader may choose another.
    bool is_dso_local;      // It is marked so, or need not be. This and the last are known only in an IrDefinition.
    const char *comdat;     // The name of one whose copies a linker drops, or NULL.
    const char *section;    // The one that it asks for, or NULL.
    uint64_t alignment;     // What a function asks for, or a variable's own definition may be taken to have.
    bool is_private;        // Its symbol has another name.
    bool is_common;
    bool is_weak_reference; // It is `extern_weak`.
    bool is_function;
    bool is_thread_local;
    bool is_local_exec; // It asks for that model of thread-local storage.
} IrLinkage;

typedef struct IrDefinition IrDefinition;

// A stretch of an initial value: bytes, an address, or else zeros.
typedef struct {
    uint64_t offset;
    uint64_t size;
    VECTOR(uint8_t) bytes;
    IrDefinition *target;
    uint64_t addend;
    bool is_relative;  // To the start of the variable that holds it.
    bool is_exposed;   // The address has been an integer.
    const void *label; // Where the address is that of a block of the target, the `key` of its IrLabel.
} IrDatum;

// A variable or a function as its module has it. One that no function reaches has only its first four fields.
struct IrDefinition {
    const char *symbol;
    uint64_t size;
    bool is_mutable;
    bool may_be_merged; // Its address means nothing.
    bool is_array;
    bool is_significant; // The module itself counts on its address: it is not even `local_unnamed_addr`.
    bool is_only_loaded; // Nothing else is done with its address.
    IrLinkage linkage;
    // What the variables of its section need together, if it asks for one and they all state their alignments. Or 0.
    uint64_t section_alignment;
    uint64_t section_size;
    VECTOR(IrDatum) data;    // By offset, without padding and what is undefined.
    const char *unsupported; // What it has that is not modelled, or NULL.
};

typedef VECTOR(const IrDefinition *) IrDefinitionList;

// Its address is an input variable.
typedef struct {
    const char *symbol;
    size_t variable;
    uint64_t size;
    bool is_sized; // No linker can make it larger.
    uint64_t alignment;
    bool has_contents; // It is a constant that no linker can replace. The function has all the globals that it holds.
    IrLinkage linkage;
    const IrDefinition *definition;
} IrGlobal;

// A place in a global's initial value.
typedef struct {
    const IrDefinition *owner;
    uint64_t offset;
} IrPlace;

// A block whose address is taken. That address is an input variable.
typedef struct {
    const void *key;
    size_t variable;
    VECTOR(IrPlace) holders; // All in the module.
} IrLabel;

// A way out of a block.
typedef struct {
    IrOperand when;          // The value for which it is taken. The last edge has none, and takes all others.
    size_t block;            // Where it leads.
    IrOperandList arguments; // What it gives to each phi there.
} IrEdge;

typedef enum {
    IR_EXIT_RETURN,
    IR_EXIT_BRANCH, // Both `br` and `switch`.
    IR_EXIT_UNREACHABLE,
} IrExit;

typedef struct {
    const char *name;
    VECTOR(size_t) phis; // The variables that the edges into it set.
    size_t first;        // Its instructions, in the function's code.
    size_t end;

    IrExit exit;
    IrOperand value; // What is returned, or decides between the edges. Its type is NULL if there is none.
    VECTOR(IrEdge) edges;
    bool is_indirect; // It is an `indirectbr`. The last edge has a value too, and any other is undefined.
    const char *exit_text;
    Position exit_position;
} IrBlock;

typedef struct {
    const char *name; // Without its `@`.
    bool is_private;  // It need not have a symbol.
    IrLinkage linkage;
    Position position;
    const char *unsupported; // What it uses that is not modelled. Then only the name and the attributes are complete.

    IrCode code;
    // The reachable ones, in reverse postorder: an edge that does not lead to a later block closes a loop. Constant
    // expressions have become instructions at the start of the first.
    VECTOR(IrBlock) blocks;
    VECTOR(IrGlobal) globals;
    VECTOR(IrLabel) labels;
    // One more than the input variable that each of llvm.frameaddress(0) and llvm.returnaddress(0) gives, or 0.
    size_t frame_address;
    size_t return_address;
    bool has_dynamic_frame;  // A dynamic alloca, llvm.stacksave or llvm.stackrestore.
    const Map *variables;    // From the symbol of each of the module's variables to its IrDefinition.
    const Map *functions;    // The same for each function that it defines.
    const Map *own_symbols;  // From each symbol that the module defines to whether it is an exported function.
    Map sources;             // From an instruction's text to its "file:line", where there is debugging information.
    StringList module_flags; // Each is name=value.

    VECTOR(IrParameter) parameters;
    const Type *result;
    IrPromises result_promises;

    const char *convention;   // As LLVM prints it: "ccc", "fastcc", "arm_aapcscc" and so on.
    Map attributes;           // From a name, such as "target-cpu" or "noredzone", to its value or "".
    uint64_t stack_alignment; // From `alignstack`, or 0.
    const char *doubt;        // Why a mismatch might be allowed after all, or NULL.
    const char *excuse;       // A promise that it may break, and whose breach is not modelled, or NULL.

    Extension result_extension;
    bool is_variadic;
    size_t fixed_count; // Of the parameters. A call's signature has its other arguments after those.
    bool is_address_taken;
    bool has_loop;
    bool has_quad;           // A value of the type fp128.
    bool declares_scopes;    // By llvm.experimental.noalias.scope.decl. Such a scope may last for only one iteration.
    bool has_alias_metadata; // Beyond what `tags_apart` says.
    // Accesses with the same alias metadata have the same tag, from 1 on. This says which pairs do not alias.
    const bool *const *tags_apart;
} IrFunction;

struct IrCall {
    const char *name;     // Of the callee's symbol, or NULL if it is a pointer.
    IrFunction signature; // Only its parameters, result, convention and the caller's attributes.
    size_t returned;      // One more than the argument that the callee gives back, or 0.
    bool is_routine;      // It stands for an intrinsic, which has no operand for the callee.
    bool is_tail;         // The callee does not use the caller's allocas.
    bool must_be_tail;
    bool must_not_be_tail;
    bool never_returns;
    bool may_unwind;           // Past the caller.
    bool may_lack_landing_pad; // The callee, under branch protection.
    bool may_be_replaced;      // By a backend that knows the C library, in a way that is not modelled.

    // Its attributes promise more than a proof uses.
    bool is_limited; // Of what it writes.
    bool may_move;   // So much that accesses may move across it.
    bool says_dereferenceable;
};

// NULL unless the module defines the symbol, and so keeps it from a library. See `own_symbols`.
static inline const bool *ir_own_symbol(const IrFunction *function, const char *symbol) {
    return function->own_symbols ? map_get_string(function->own_symbols, symbol) : NULL;
}

// Whether an object may lie at address 0.
static inline bool ir_null_is_valid(const IrFunction *function) {
    return map_get_string(&function->attributes, "null_pointer_is_valid") != NULL;
}

static inline bool ir_is_strict(const IrFunction *function) {
    return map_get_string(&function->attributes, "strictfp") != NULL;
}

static inline bool ir_holds_address(const IrDefinition *definition) {
    VECTOR_EACH (datum, &definition->data)
        if (datum->target)
            return true;
    return false;
}
