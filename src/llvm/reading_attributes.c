// The attributes and metadata of reading.h that are modelled. reading_known.c refuses those that are not harmless.
#include "base/text.h"
#include "llvm/module.h"
#include "llvm/reading.h"

static const char *const KEPT_FUNCTIONS[] = {
    "noredzone", "null_pointer_is_valid", "optnone", "optsize", "minsize", "nocf_check", "ssp", "sspstrong", "sspreq",
    "strictfp"};
static const char *const FAST_MATH_MODES[] = {"unsafe-fp-math",          "no-nans-fp-math",     "no-infs-fp-math",
                                              "no-signed-zeros-fp-math", "approx-func-fp-math", "less-precise-fpmad"};
static const char *const ALIAS_METADATA[] = {"tbaa.struct", "invariant.load", "invariant.group"};

// A function or a call, with the result, a parameter or the whole.
typedef struct {
    LLVMValueRef owner;
    LLVMAttributeIndex index;
} Holder;

static LLVMAttributeRef attribute(Holder holder, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    if (!kind)
        return NULL;
    return (LLVMIsAFunction(holder.owner) ? LLVMGetEnumAttributeAtIndex
                                          : LLVMGetCallSiteEnumAttribute)(holder.owner, holder.index, kind);
}

const char *reading_attribute(Reading *reading, LLVMValueRef owner, LLVMAttributeIndex index, const char *name) {
    LLVMAttributeRef found = attribute((Holder){owner, index}, name);
    return found ? reading_attribute_text(reading, found) : NULL;
}

static uint64_t number(Holder holder, const char *name) {
    LLVMAttributeRef found = attribute(holder, name);
    return found ? LLVMGetEnumAttributeValue(found) : 0;
}

static void read_range(Reading *reading, LLVMAttributeRef range, LLVMTypeRef type, IrPromises *promises) {
    StringList words = text_split(reading->arena, reading_attribute_text(reading, range), " ,)"); // range(i8 0, 2)
    LLVMTypeRef lane = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    for (size_t i = 1; i <= 2; i++)
        VECTOR_PUSH(reading->arena, &promises->ranges,
                    reading_operand(reading, LLVMConstIntOfString(lane, words.items[i], 10)));
}

static IrPromises promises_of(Reading *reading, Holder holder, LLVMTypeRef type) {
    bool is_object = attribute(holder, "dereferenceable");
    IrPromises promises = {.noundef = attribute(holder, "noundef") || is_object,
                           .nonnull =
                               attribute(holder, "nonnull") || (is_object && !ir_null_is_valid(reading->function)),
                           .alignment = number(holder, "align"),
                           .nofpclass = (unsigned)number(holder, "nofpclass")};
    if (promises.nofpclass && reading->function->has_quad)
        reading_refuse(reading, "nofpclass beside fp128");
    if (attribute(holder, "range"))
        read_range(reading, attribute(holder, "range"), type, &promises);
    return promises;
}

IrPromises reading_call_promises(Reading *reading, LLVMValueRef call, LLVMAttributeIndex index, LLVMTypeRef type) {
    return LLVMGetCallSiteAttributeCount(call, index) ? promises_of(reading, (Holder){call, index}, type)
                                                      : (IrPromises){0};
}

// A backend also goes by those of the callee's own declaration.
IrPromises reading_result_promises(Reading *reading, LLVMValueRef call) {
    IrPromises promises = reading_call_promises(reading, call, LLVMAttributeReturnIndex, LLVMTypeOf(call));
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (!LLVMIsAFunction(callee) || LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(call))
        return promises;
    IrPromises declared = promises_of(reading, (Holder){callee, LLVMAttributeReturnIndex}, LLVMTypeOf(call));
    promises.noundef |= declared.noundef;
    promises.nonnull |= declared.nonnull;
    promises.nofpclass |= declared.nofpclass;
    promises.alignment = MAX(promises.alignment, declared.alignment);
    promises.ranges = promises.ranges.count ? promises.ranges : declared.ranges;
    return promises;
}

static Extension extension_of(Holder holder) {
    return attribute(holder, "zeroext") ? EXTEND_ZERO : attribute(holder, "signext") ? EXTEND_SIGN : EXTEND_NONE;
}

static const Type *pointee(Reading *reading, Holder holder, const char *name) {
    LLVMAttributeRef found = attribute(holder, name);
    return found ? reading_memory_type(reading, LLVMGetTypeAttributeValue(found)) : NULL;
}

static void read_parameter(Reading *reading, LLVMValueRef function, unsigned index, unsigned *unnamed) {
    Holder holder = {function, index + 1};
    LLVMValueRef value = LLVMGetParam(function, index);
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    name = length ? arena_format(reading->arena, "%%%.*s", (int)length, name)
                  : arena_format(reading->arena, "%%%u", (*unnamed)++);
    uint64_t certain = number(holder, "dereferenceable");
    IrParameter parameter = {.variable = reading_add_variable(reading, value, name, reading->function->position),
                             .extension = extension_of(holder),
                             .dereferenceable = certain ? certain : number(holder, "dereferenceable_or_null"),
                             .may_be_null = !certain,
                             .stack_alignment = number(holder, "alignstack"),
                             .is_noalias = attribute(holder, "noalias"),
                             .is_writable = attribute(holder, "writable")};
    parameter.promises = promises_of(reading, holder, LLVMTypeOf(value));
    parameter.returned = pointee(reading, holder, "sret");
    parameter.copied = pointee(reading, holder, "byval");
    parameter.is_inreg = attribute(holder, "inreg");
    VECTOR_PUSH(reading->arena, &reading->function->parameters, parameter);
}

IrParameter reading_passing(Reading *reading, LLVMValueRef call, LLVMAttributeIndex index) {
    LLVMValueRef owners[] = {reading_direct_callee(call), call};
    IrParameter parameter = {0};
    for (size_t i = !owners[0]; i < COUNT_OF(owners); i++) {
        Holder holder = {owners[i], index};
        parameter.extension = extension_of(holder) ? extension_of(holder) : parameter.extension;
        parameter.is_inreg |= attribute(holder, "inreg") != NULL;
        if (attribute(holder, "sret"))
            parameter.returned = pointee(reading, holder, "sret");
        if (attribute(holder, "byval"))
            parameter.copied = pointee(reading, holder, "byval");
    }
    parameter.stack_alignment = number((Holder){call, index}, "alignstack");
    parameter.promises.alignment = number((Holder){call, index}, "align");
    return parameter;
}

// modes = mode ("|" mode)?, of the results and then the inputs. Gives them as "denormal-fp-math" spells them.
static char *denormal_modes(Arena *arena, const char *modes) {
    StringList words = text_split(arena, modes, " |");
    Text text = {.arena = arena};
    VECTOR_EACH (word, &words) {
        text_separate(&text, ",");
        text_append(&text, text_equal(*word, "preservesign") ? "preserve-sign" : *word);
    }
    return text.data;
}

// From LLVM 23 on: "denormal_fpenv(" modes? ("," "float:" modes)? ")". Another type's own modes are not modelled.
static void read_denormal_environment(Reading *reading, LLVMAttributeRef environment) {
    Arena *arena = reading->arena;
    StringList parts = text_split(arena, reading_attribute_text(reading, environment), "(,)");
    for (size_t i = 1; i < parts.count; i++) {
        const char *colon = strchr(parts.items[i], ':');
        if (colon && !text_starts_with(parts.items[i] + strspn(parts.items[i], " "), "float:"))
            reading_refuse(reading, "the attribute %s", reading_attribute_text(reading, environment));
        map_put_string(arena, &reading->function->attributes, colon ? "denormal-fp-math-f32" : "denormal-fp-math",
                       denormal_modes(arena, colon ? colon + 1 : parts.items[i]));
    }
}

static void read_function_attributes(Reading *reading, LLVMValueRef value) {
    IrFunction *function = reading->function;
    Holder holder = {value, (LLVMAttributeIndex)LLVMAttributeFunctionIndex};
    unsigned count = LLVMGetAttributeCountAtIndex(value, holder.index);
    LLVMAttributeRef *all = ARENA_ARRAY(reading->arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(value, holder.index, all);
    for (unsigned i = 0; i < count; i++) {
        if (!LLVMIsStringAttribute(all[i]))
            continue;
        unsigned length = 0;
        const char *name = LLVMGetStringAttributeKind(all[i], &length);
        name = arena_string(reading->arena, name, length);
        const char *text = LLVMGetStringAttributeValue(all[i], &length);
        map_put_string(reading->arena, &function->attributes, name,
                       arena_string(reading->arena, length ? text : "", length));
    }
    if (attribute(holder, "denormal_fpenv"))
        read_denormal_environment(reading, attribute(holder, "denormal_fpenv"));
    for (size_t i = 0; i < COUNT_OF(KEPT_FUNCTIONS); i++)
        if (attribute(holder, KEPT_FUNCTIONS[i]))
            map_put_string(reading->arena, &function->attributes, KEPT_FUNCTIONS[i], "");
    function->stack_alignment = number(holder, "alignstack");
    for (size_t i = 0; i < COUNT_OF(FAST_MATH_MODES); i++) {
        const char *mode = map_get_string(&function->attributes, FAST_MATH_MODES[i]);
        if (mode && text_equal(mode, "true"))
            function->doubt = arena_format(reading->arena, "the attribute \"%s\" might allow it", FAST_MATH_MODES[i]);
    }
}

const char *reading_convention(Arena *arena, unsigned convention) {
    enum {
        TAIL_CONVENTION = 18 // The C API has no name for it.
    };
    switch (convention) {
    case LLVMCCallConv:
        return "ccc";
    case LLVMFastCallConv:
        return "fastcc";
    case LLVMARMAAPCSCallConv:
        return "arm_aapcscc";
    case LLVMARMAAPCSVFPCallConv:
        return "arm_aapcs_vfpcc";
    case LLVMX8664SysVCallConv:
        return "x86_64_sysvcc";
    case TAIL_CONVENTION:
        return "tailcc";
    default:
        return arena_format(arena, "cc %u", convention);
    }
}

void reading_signature(Reading *reading, LLVMValueRef function) {
    IrFunction *read = reading->function;
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    read->convention = reading_convention(reading->arena, LLVMGetFunctionCallConv(function));
    read->is_variadic = LLVMIsFunctionVarArg(type);
    read_function_attributes(reading, function);
    reading_check_function(reading, function);
    unsigned unnamed = 0;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        read_parameter(reading, function, i, &unnamed);
    read->fixed_count = read->parameters.count;
    Holder result = {function, LLVMAttributeReturnIndex};
    read->result = reading_type(reading, LLVMGetReturnType(type));
    read->result_extension = extension_of(result);
    read->result_promises = promises_of(reading, result, LLVMGetReturnType(type));
}

LLVMValueRef reading_metadata_node(const Reading *reading, LLVMValueRef value, const char *name) {
    return LLVMGetMetadata(value, LLVMGetMDKindIDInContext(reading->module->context, name, (unsigned)strlen(name)));
}

static IrOperandList metadata_numbers(Reading *reading, LLVMValueRef node) {
    unsigned count = LLVMGetMDNodeNumOperands(node);
    LLVMValueRef *values = ARENA_ARRAY(reading->arena, LLVMValueRef, count);
    LLVMGetMDNodeOperands(node, values);
    IrOperandList numbers = {0};
    for (unsigned i = 0; i < count; i++)
        VECTOR_PUSH(reading->arena, &numbers, reading_operand(reading, values[i]));
    return numbers;
}

void reading_metadata(Reading *reading, LLVMValueRef value, IrPromises *promises) {
    if (!LLVMIsAInstruction(value) || !LLVMHasMetadata(value))
        return;
    for (size_t i = 0; i < COUNT_OF(ALIAS_METADATA); i++)
        reading->function->has_alias_metadata |= reading_metadata_node(reading, value, ALIAS_METADATA[i]) != NULL;
    // LLVM's verifier lets it stand elsewhere, where it means nothing.
    promises->noundef |= LLVMIsALoadInst(value) && reading_metadata_node(reading, value, "noundef") != NULL;
    promises->nonnull |= reading_metadata_node(reading, value, "nonnull") != NULL;
    if (reading_metadata_node(reading, value, "range"))
        promises->ranges = metadata_numbers(reading, reading_metadata_node(reading, value, "range"));
    if (reading_metadata_node(reading, value, "align"))
        VECTOR_EACH (alignment,
                     (IrOperandList[]){metadata_numbers(reading, reading_metadata_node(reading, value, "align"))})
            promises->alignment = alignment->words[0];
    if (reading_metadata_node(reading, value, "fpmath"))
        reading->function->doubt = "its !fpmath might allow it";
}
