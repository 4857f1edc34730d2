// One case of a pattern while it becomes a claim: the nodes that it matched, and the instructions that it gave.
//
// A pattern has several cases when it leaves open something that cannot be a term: the type that a load reads, a
// condition code, or a constant that decides how an instruction is spelt. Each case is encoded from the start.
#pragma once

#include "ir/run.h"
#include "machine/run.h"
#include "prove/claim.h"
#include "tablegen/subtarget.h"

// Takes the builtins that the functions of semantics/dag/ call (docs/tablegen.md).
extern const Builtin SELECTOR_BUILTINS[];
// The name of each variable that stands for something that a pattern cannot know, such as a node's other uses.
extern const char ARBITRARY[];

typedef struct {
    unsigned taken;
    unsigned count;
} Branch;

// How the values of a constant are divided into cases. The values that neither field picks out are one more.
typedef struct {
    unsigned limit;    // Each value below it is a case.
    unsigned low_bits; // The values in which so many low bits are zero are a case.
} Split;

// What lasts from one case to the next. A zeroed one is at the first case.
typedef struct {
    VECTOR(Branch) branches;
    size_t reached;
    Map splits;       // From a constant's name to its Split.
    bool starts_over; // There is a new one.
} Cases;

// How a node touches memory. The type and the kind are numbers of semantics/dag/generic/memory.sem.
typedef struct {
    int64_t type;
    int64_t kind;
    int64_t alignment;
} NodeAccess;

typedef struct Slot Slot;
typedef struct Node Node;
typedef VECTOR(Node *) NodeList;

struct Node {
    const char *label; // Such as `%src`, `IMM` or `255`.
    const Type *type;
    IrValue value;
    bool is_constant;
    bool is_selectable; // It is a constant that goes into a register, unless the result converts it.
    bool is_input;
    bool may_be_frame_index;
    Scope *object; // What C++ and the functions of semantics/dag/ see.

    const char *operation; // The name of its definition, or NULL.
    NodeList arguments;
    size_t factors; // How many of the last arguments are those of a product that may be fused into it.
    NodeAccess access;
    NodeList parts;         // The operands that a complex pattern gives, with NULL for no register.
    bool is_inseparable;    // Those stand for all forms only if they stay together.
    const Record *physical; // If it is such an operand, and a register by name. It then has nothing else.
    Term *other_value;      // Another term for its value, wherever `other_premise` holds. Or NULL.
    Term *other_premise;
    Term *unused_bits; // Those of its last result that a predicate has shown to have no use, or NULL.
};

// A register that a pattern names, which gets a node's value before the last instruction.
typedef struct {
    const Record *record;
    const Node *node;
} PhysicalInput;

typedef struct {
    const char *name;  // In the text.
    const char *label; // Of the value.
    const RegisterClass *class;
} RegisterUse;

// An instruction, or else a copy of the second of two uses to the first.
typedef struct {
    const char *text;
    VECTOR(RegisterUse) uses;
} CodeLine;

typedef enum {
    CASE_CLAIMED,
    CASE_IMPOSSIBLE, // No DAG matches it, or it is to be encoded again.
    CASE_LEFT_OVER,  // It is supported only if no DAG matches it.
    CASE_MALFORMED,  // It is wrong if any DAG matches it.
    CASE_UNSUPPORTED,
} Outcome;

typedef struct {
    Host host;
    Interpreter interpreter;
    Arena *arena;
    Terms *terms;
    const Backend *backend;
    const Pattern *pattern;
    Cases *cases;
    Assumptions assumptions;

    StringList demands; // The conjuncts of the pattern's condition.
    LeastSubtarget subtarget;
    StringList flags; // Of every node.
    FeatureSet features;
    DataLayout layout;

    Outcome outcome;
    const char *reason;
    const char *cause;     // What to add to the reason if the claim fails, or NULL.
    const char *task;      // What is being worked on, to go before a reason. Or NULL.
    const char *body_hash; // Of the C++ that is running, or NULL.

    Constants *constants;
    IrRun *ir;
    MachineRun *machine;
    Claim *claim;
    FailureList mistakes;      // Of the selector, such as reaching llvm_unreachable.
    FailureList overflows;     // Of signed arithmetic in its C++, after which nothing is known of what it does.
    TermList doubtful_matches; // When a predicate is taken to accept only because it overflows.

    const Node *root;
    NodeList nodes; // Each after its operands.
    Map named_nodes;
    Map repeated; // The trees whose name came before, of which nothing else is checked.
    Map nodes_by_object;
    VECTOR(PhysicalInput) physical_inputs;
    const Node *choosing; // The node whose access is being chosen, or NULL.
    bool has_read_alignment;

    const Record *instruction; // The one that is being spelt, and its operand.
    const Slot *operand;
    Term *has_extender;  // Whether LLVM gives that instruction a constant extender, or NULL if nothing says.
    bool is_reversed;    // It is big-endian, in a pattern that is for both orders.
    bool is_commuted;    // Two operands of one instruction have been exchanged.
    bool has_poison;     // A node that an analysis has looked at is poison.
    bool sets_untracked; // An instruction has written the flags that LLVM has no register for.
    TermList immediates; // Each is `immediate_N` in the text of a line.
    VECTOR(CodeLine) lines;
    FeatureSet used_features;
    unsigned labels;
    const char *result_label;
    const char *status_register; // LLVM's name for the flags that are a result, or NULL.
    const char *unlike_rule;     // Why a rule file cannot say what the code does, or NULL.
    Term *is_nontemporal;        // Whether the source's store is, or NULL if no predicate asks.
} Selection;

// Moves to the next case, or returns false after the last.
bool cases_advance(Cases *cases);
// A number below `count`. The cases between them take each.
unsigned selection_choose(Selection *selection, size_t count);
// Starts over with the constants in the term split so, unless they are split already.
void selection_split(Selection *selection, Term *term, Split split);
// The value of a term that depends only on the pattern's constants. Their values below the limit become cases.
int64_t selection_settle(Selection *selection, Integer integer, unsigned limit);

// These abandon the case.
_Noreturn void selection_decline(Selection *selection, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void selection_condemn(Selection *selection, const char *reason);
_Noreturn void selection_rule_out(Selection *selection);

void selection_assume(Selection *selection, Term *truth);
void selection_mistake(Selection *selection, Term *condition, const char *message);
// Whether it depends on nothing but the pattern's constants.
bool selection_is_of_constants(Selection *selection, Term *term);
// The start of a text that is in no file.
Position selection_position(Selection *selection, const char *text);
// Both decline if there is none.
const Record *selection_record(Selection *selection, const char *name);
const Type *selection_type(Selection *selection, const char *name);

// Calls a function of semantics/dag/, or gives a value of no kind if there is none of that name.
Value selection_call(Selection *selection, const char *function, const Value *arguments, size_t count);
// The strings that such a function gives, if there is one.
StringList selection_names(Selection *selection, const char *function);
// The name of a function of C++ as a record has it, such as `printOffset<4, true, 'x'>`. The arguments of its template
// are added to the list, as numbers and strings.
const char *selection_template(Selection *selection, const char *text, ValueList *arguments);
// Whether a global of semantics/dag/ has wildcards, one of which fits the name.
bool selection_lists(Selection *selection, const char *global, const char *name);
// `NAME_N` if there is such a function, and otherwise the name itself.
const char *selection_overload(Selection *selection, const char *name, size_t count);

// These make nodes that have no operands. The name is the pattern's, or NULL.
Node *selection_literal(Selection *selection, const Type *type, Term *bits);
Node *selection_constant(Selection *selection, const Type *type, const char *name);
Node *selection_input(Selection *selection, const Type *type, const char *name);
// For the others. The opcode is "" if it is not known.
Node *selection_node(Selection *selection, const Type *type, const char *opcode);
void selection_set_value(Selection *selection, Node *node, IrValue value);
const Type *selection_integer(Selection *selection, unsigned width);
