// Intel's Intrinsics Guide. An entry describes what its intrinsic returns and stores, and not the flags or the faults.
#include "jobs/fingerprint.h"
#include "spec/datum.h"
#include "spec/document.h"
#include "spec/draft.h"
#include "spec/intel_binding.h"
#include "spec/intel_evaluate.h"
#include "spec/overrides.h"
#include "spec/vendor.h"

#include <ctype.h>

static Parameter read_parameter(Arena *arena, const xmlNode *node) {
    if (!node)
        return (Parameter){"", "void", ""};
    return (Parameter){xml_attribute(arena, node, "varname", "dst"), xml_attribute(arena, node, "type", "void"),
                       xml_attribute(arena, node, "etype", "")};
}

static void read_guide(VendorCatalogue *catalogue, const Source *source, const xmlNode *root) {
    Arena *arena = catalogue->arena;
    DOCUMENT_EACH (node, root, "intrinsic") {
        Intrinsic *intrinsic = ARENA_NEW(arena, Intrinsic);
        intrinsic->name = xml_attribute(arena, node, "name", "");
        if (!*intrinsic->name) {
            diagnostics_error(catalogue->diagnostics, xml_position(source, node), "the <intrinsic> has no name");
            continue;
        }
        intrinsic->result = read_parameter(arena, document_find(node->children, "return"));
        intrinsic->operation = document_text(arena, document_find(node->children, "operation"));
        intrinsic->is_sequence = text_equal(xml_attribute(arena, node, "sequence", ""), "TRUE");
        DOCUMENT_EACH (child, node, "parameter")
            VECTOR_PUSH(arena, &intrinsic->parameters, read_parameter(arena, child));
        DOCUMENT_EACH (child, node, "CPUID")
            VECTOR_PUSH(arena, &intrinsic->features, document_text(arena, child));
        DOCUMENT_EACH (child, node, "instruction")
            VECTOR_PUSH(arena, &intrinsic->instructions,
                        (IntelInstruction){xml_attribute(arena, child, "name", ""),
                                           xml_attribute(arena, child, "form", ""), NULL, 0});
        const char *mnemonic = intrinsic->instructions.count ? intrinsic->instructions.items[0].mnemonic : "";
        VECTOR_PUSH(arena, &catalogue->entries,
                    (VendorEntry){intrinsic->name, mnemonic, xml_position(source, node), .detail = intrinsic});
    }
}

static bool prepare(VendorCatalogue *catalogue) {
    catalogue->shared = (void *)intel_read_rules(catalogue->arena, catalogue->diagnostics);
    return catalogue->shared != NULL;
}

// The guide calls the lanes of some integer vectors floating-point, so the C type decides.
static bool is_float(const Parameter *parameter) {
    bool says_so = text_starts_with(parameter->element, "FP") || text_equal(parameter->element, "BF16");
    return says_so && !text_equal(parameter->type, "__m64") && !text_matches_wildcards(parameter->type, "__m???i");
}

// Why the entry says nothing that can be compared, or NULL.
static const char *obstacle(const Intrinsic *intrinsic) {
    if (!intrinsic->instructions.count || intrinsic->is_sequence)
        return "the entry is not one instruction";
    if (text_list_contains(&intrinsic->features, "KNCNI") && intrinsic->features.count == 1)
        return "the entry is for Knights Corner, which is not x86-64";
    if (!intrinsic->operation[strspn(intrinsic->operation, " \t\n")])
        return "the entry has no pseudocode";
    bool has_floats = is_float(&intrinsic->result);
    VECTOR_EACH (parameter, &intrinsic->parameters)
        has_floats |= is_float(parameter);
    return has_floats ? "the pseudocode works on floating-point numbers" : NULL;
}

typedef struct {
    IntelRun run;
    const Intrinsic *intrinsic;
    const PseudoNode *operation;
    IntelBinding binding;
} VendorRun;

static void restrict_domain(VendorRun *vendor) {
    PseudoFlow *flow = &vendor->run.flow;
    Arena *arena = flow->terms->arena;
    Parsed domain =
        intel_parse(arena, arena_format(arena, "RETURN %s", vendor->binding.domain), &(PseudoDefinitions){0});
    if (domain.problem)
        flow_fail(flow, "%s", domain.problem);
    PseudoFrame frame = {0};
    VECTOR_EACH (parameter, &vendor->binding.frame.variables)
        frame_set(arena, &frame, parameter->name, parameter->value);
    vendor->run.pairing->assumed = datum_truth(flow, flow_call(flow, &frame, domain.tree));
}

// The guide mostly leaves out the rest of a register. A write of 32 bits clears it, as VEX and EVEX do, and any other
// keeps it.
static void add_result(const IntelRun *run, RegisterRef place, Term *value, unsigned lane_width) {
    Pairing *pairing = run->pairing;
    const RegisterClass *class = place.class;
    if (value->width == class->width && class->width < class->stride) {
        bool clears = class->width == 32 || (class->width > WORD_BITS && run->top_bit >= class->width);
        value = clears ? term_zero_extend(pairing->terms, value, class->stride)
                       : term_insert(pairing->terms, pairing_entry(pairing, place), 0, value);
    }
    pairing_add_result(pairing, place, value, lane_width);
}

// What the pseudocode stores through the pointer is the register's result, and is not in memory.
static void take_output(IntelRun *run, const OutputPointer *output) {
    Memory *memory = &run->pairing->vendor.memory;
    unsigned size = memory->accesses.count ? memory->accesses.items[0].size : 0;
    VECTOR_EACH (access, &memory->accesses)
        if (access->address != output->pointer || !access->is_store)
            size = 0;
    if (!size)
        flow_fail(&run->flow, "the pseudocode does not simply store its second result");
    add_result(run, output->reference, memory_contents(memory, output->pointer, size).bytes, 0);
    memory_reset(memory);
}

static void run_operation(void *context) {
    VendorRun *vendor = context;
    IntelRun *run = &vendor->run;
    PseudoFlow *flow = &run->flow;
    const Parameter *declared = &vendor->intrinsic->result;
    RegisterRef place = vendor->binding.result;
    run->top_bit = vendor->binding.top_bit;
    run->capacity = MAX(parameter_width(declared), WORD_BITS);
    VECTOR_EACH (parameter, &vendor->intrinsic->parameters)
        run->capacity = MAX(run->capacity, parameter_width(parameter));
    restrict_domain(vendor);
    PseudoValue result = flow_call(flow, &vendor->binding.frame, vendor->operation);
    VECTOR_EACH (output, &vendor->binding.outputs)
        take_output(run, output);
    if (!place.class) {
        VECTOR_EACH (access, &run->pairing->vendor.memory.accesses)
            if (access->is_store)
                return;
        flow_fail(flow, "the pseudocode neither returns nor stores anything");
    }
    const PseudoValue *variable = frame_find(&vendor->binding.frame, declared->name);
    if (result.kind == DATUM_NOTHING && !variable)
        flow_fail(flow, "the pseudocode never sets its result, `%s`", declared->name);
    unsigned width = MAX(parameter_width(declared), run->has_top_bit ? run->top_bit + 1 : 0);
    Term *value = datum_slice(flow, result.kind == DATUM_NOTHING ? *variable : result, exact_constant(0), width);
    if (strstr(declared->type, "__mmask")) // Every write to a mask register clears the rest.
        value = term_zero_extend(flow->terms, value, place.class->stride);
    add_result(run, place, value, parameter_lane_width(declared));
}

// LLVM's names are Intel's, in small letters and without underscores, where the target has them at all.
static StringList known_features(Arena *arena, const Target *target, const Intrinsic *intrinsic) {
    StringList known = {0};
    VECTOR_EACH (feature, &intrinsic->features) {
        char *name = arena_allocate(arena, strlen(*feature) + 1);
        size_t length = 0;
        for (const char *letter = *feature; *letter && *letter != '/'; letter++)
            if (*letter != '_')
                name[length++] = (char)tolower((unsigned char)*letter);
        if (target_feature(target, name))
            VECTOR_PUSH(arena, &known, name);
    }
    return known;
}

// A write of 32 bits clears the rest of a general register, even for a narrower result. What an instruction keeps needs
// no mention.
static void write_draft(EntryProof *proof, Pairing *pairing, const Intrinsic *intrinsic) {
    VECTOR_EACH (result, &pairing->results) {
        const RegisterClass *class = result->reference.class;
        if (class->width == 32)
            result->value = term_zero_extend(pairing->terms, result->value, class->stride);
        else if (class->width < 32 || (*intrinsic->instructions.items[0].mnemonic != 'V' && class->width > WORD_BITS))
            result->value = term_extract(pairing->terms, result->value, 0, MIN(class->width, result->value->width));
    }
    StringList features = known_features(proof->scratch, proof->platform->target, intrinsic);
    draft_write(&proof->drafts, pairing, intrinsic->name, &features);
}

// The line with that number for its variable, if it has one.
static const char *line_with(const Pairing *pairing, int number) {
    static const char NAME[] = "imm8";
    const char *line = pairing->line.start.source->text;
    const char *name = strstr(line, NAME);
    if (!name)
        return line;
    return arena_format(pairing->terms->arena, "%.*s%d%s", (int)(name - line), line, number, name + strlen(NAME));
}

static bool has_override(const Pairing *pairing, const NumberList *numbers) {
    VECTOR_EACH (number, numbers)
        if (*number <= UINT8_MAX && overrides_take(pairing, line_with(pairing, (int)*number)))
            return true;
    return false;
}

// Whether a negative immediate fills a hole of more than a byte, or goes to another form.
static bool has_negative_form(const Pairing *pairing) {
    OperandList leaves =
        pairing->instruction ? operand_leaves(pairing->terms->arena, pairing->instruction) : (OperandList){0};
    VECTOR_EACH (leaf, &leaves)
        if ((*leaf)->kind->is == OPERAND_DATA && (*leaf)->kind->width > 8)
            return true;
    Pairing other = *pairing;
    const char *line = line_with(pairing, -1);
    return overrides_take(pairing, line) && pairing_match(&other, line);
}

// Returns false, having done nothing, if the values of the immediate must be taken one by one: because the very shape
// of the pseudocode depends on it, or because one definition does not take them all. It lowers `first` if
// the negative ones must be among them.
static bool prove_instruction(EntryProof *proof, const BindingRules *rules, VendorRun vendor,
                              IntelInstruction instruction, int *first) {
    Pairing *pairing = entry_proof_pair(proof);
    PseudoFlow *flow = &vendor.run.flow;
    vendor.run = (IntelRun){flow_create(&INTEL_DIALECT, pairing->terms, flow->definitions), .pairing = pairing};
    vendor.binding = intel_bind(pairing, rules, vendor.intrinsic, instruction);
    bool has_variable = pairing->immediates.count > 0;
    Overrides overrides = has_variable && !vendor.binding.problem ? overrides_survey(pairing) : (Overrides){0};
    if (has_variable && !vendor.binding.problem && (overrides.sees_signs || has_negative_form(pairing))) {
        *first = INT8_MIN;
        return false;
    }
    if (vendor.binding.problem || !flow_try(flow, run_operation)) {
        if (flow->needs_constant && has_variable)
            return false;
        entry_proof_refuse(proof, "%s", vendor.binding.problem ? vendor.binding.problem : flow->problem);
        return true;
    }
    bool is_encodable = pairing->instruction && term_is_zero(pairing_execute(pairing));
    if (has_variable && ((pairing->instruction && !is_encodable) || has_override(pairing, &overrides.numbers)))
        return false;
    if (!pairing->instruction && proof->wants_drafts && !(instruction.control && proof->lacking))
        write_draft(proof, pairing, vendor.intrinsic);
    if (!is_encodable)
        entry_proof_lack(proof, pairing->line.start.source->text, 1);
    else if (vendor.binding.result.class && !pairing_writes(pairing, vendor.binding.result))
        entry_proof_refuse(proof, "the definition does not write the operand that is taken for the result");
    else if (entry_proof_prove(proof, pairing, !instruction.variant) && ++instruction.variant < vendor.binding.variants)
        return prove_instruction(proof, rules, vendor, instruction, first);
    return true;
}

// The four scales of an address are much easier one by one. A byte may also be written as a negative number.
static void prove_all_immediates(EntryProof *proof, const BindingRules *rules, VendorRun vendor,
                                 IntelInstruction instruction) {
    bool has_scale = strstr(instruction.form, "vm") != NULL;
    int first = 0;
    if (!has_scale && prove_instruction(proof, rules, vendor, instruction, &first))
        return;
    for (int i = first; i < (has_scale ? 4 : 256) && !entry_proof_is_over(proof); i++) {
        instruction.control = arena_format(proof->job->arena, "%d", has_scale ? 1 << i : i);
        prove_instruction(proof, rules, vendor, instruction, &first);
    }
}

static void prove(EntryProof *proof, const VendorEntry *entry, const void *shared) {
    const Intrinsic *intrinsic = entry->detail;
    PseudoDefinitions definitions = {0};
    Parsed parsed = {.problem = obstacle(intrinsic)};
    if (!parsed.problem)
        parsed = intel_parse(proof->job->arena, intrinsic->operation, &definitions);
    if (parsed.problem) {
        entry_proof_refuse(proof, "%s", parsed.problem);
        return;
    }
    VendorRun vendor = {.run.flow.definitions = &definitions, .intrinsic = intrinsic, .operation = parsed.tree};
    VECTOR_EACH (instruction, &intrinsic->instructions)
        if (!entry_proof_is_over(proof))
            prove_all_immediates(proof, shared, vendor, *instruction);
}

static void identify(Text *claim, const VendorEntry *entry, const void *shared) {
    (void)shared;
    const Intrinsic *intrinsic = entry->detail;
    const Parameter *result = &intrinsic->result;
    text_format(claim, "%s %s %s %d\n", result->name, result->type, result->element, intrinsic->is_sequence);
    VECTOR_EACH (parameter, &intrinsic->parameters)
        text_format(claim, "%s %s %s\n", parameter->name, parameter->type, parameter->element);
    VECTOR_EACH (instruction, &intrinsic->instructions)
        text_format(claim, "%s %s\n", instruction->mnemonic, instruction->form);
    VECTOR_EACH (feature, &intrinsic->features)
        text_format(claim, "%s\n", *feature);
    for (const char *line = intrinsic->operation; *line;)
        line = fingerprint_add_line(claim, line, "//");
}

const Vendor INTEL_VENDOR = {"intel", "x86", "intrinsics_list", read_guide, prepare, prove, identify};
