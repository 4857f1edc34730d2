// Arm's AArch32 and A64 XML. Arm's pseudocode decodes and runs a word, and we run what LLVM's disassembler prints for
// it.
#include "base/files.h"
#include "jobs/fingerprint.h"
#include "spec/arm_family.h"
#include "spec/asl.h"
#include "spec/datum.h"
#include "spec/document.h"
#include "spec/draft.h"
#include "spec/overrides.h"

enum {
    TRIES_OF_VARIATION = 8, // A variation suits only some words, as an odd register does.
};

static const char LIBRARY_FILE[] = "shared_pseudocode.xml";

typedef struct {
    Text text;
    PseudoDefinitions definitions;
} Helpers;

typedef struct {
    EntryProof *proof;
    const VendorEntry *entry;
    const PseudoDefinitions *helpers;
    PseudoDefinitions own;
    const PseudoNode *decode;
    const PseudoNode *execute;
    WordList proved;
    Map covered;     // The definitions that were compared on whole families.
    bool is_varying; // Only samples are being tried.
} EncodingProof;

// One family, on the vendor's side.
typedef struct {
    AslRun run;
    PseudoFrame frame;
    const PseudoNode *code;
} VendorRun;

// One of the two execution states, which have some of their helpers in common.
typedef struct {
    ArmIsa first; // Its instruction sets.
    ArmIsa last;
    const char *processor; // The file that ties the pseudocode to our target.
    const char *foreign;   // How the names of the other state's helpers start.
} ExecutionState;

static const ExecutionState AARCH32 = {ISA_A32, ISA_T32, "specs/vendors/aarch32.asl", "aarch64/"};
static const ExecutionState AARCH64 = {ISA_A64, ISA_A64, "specs/vendors/aarch64.asl", "aarch32/"};

static void read_section(const ExecutionState *state, VendorCatalogue *catalogue, const Source *source,
                         const xmlNode *section) {
    Arena *arena = catalogue->arena;
    const char *type = xml_attribute(arena, section, "type", "");
    for (ArmIsa isa = state->first; isa <= state->last && text_equal(type, "instruction"); isa++)
        arm_read_encodings(catalogue, source, section, isa);
    if (!text_equal(type, "pseudocode"))
        return;
    if (!catalogue->shared)
        catalogue->shared = arena_copy(arena, &(Helpers){.text = {.arena = arena}}, sizeof(Helpers));
    DOCUMENT_EACH (group, section, "ps_section")
        DOCUMENT_EACH (piece, group, "ps")
            if (!text_starts_with(xml_attribute(arena, piece, "name", ""), state->foreign))
                text_format(&((Helpers *)catalogue->shared)->text, "%s\n",
                            document_text(arena, document_find(piece->children, "pstext")));
}

static void read_aarch32(VendorCatalogue *catalogue, const Source *source, const xmlNode *section) {
    read_section(&AARCH32, catalogue, source, section);
}

static void read_aarch64(VendorCatalogue *catalogue, const Source *source, const xmlNode *section) {
    read_section(&AARCH64, catalogue, source, section);
}

// Unless the helpers were among the files, they are beside the first.
static bool prepare(VendorCatalogue *catalogue) {
    Arena *arena = catalogue->arena;
    const Encoding *encoding = catalogue->entries.items[0].detail;
    const ExecutionState *state = encoding->isa == ISA_A64 ? &AARCH64 : &AARCH32;
    const char *first = catalogue->entries.items[0].position.source->path;
    const char *name = strrchr(first, '/') ? strrchr(first, '/') + 1 : first;
    const char *path = arena_format(arena, "%.*s%s", (int)(name - first), first, LIBRARY_FILE);
    const Source *source = catalogue->shared ? NULL : files_read(arena, path, catalogue->diagnostics);
    xmlDoc *document = source ? xml_read(source, NULL, catalogue->diagnostics) : NULL;
    if (document && text_equal(xml_attribute(arena, xmlDocGetRootElement(document), "type", ""), "pseudocode"))
        read_section(state, catalogue, source, xmlDocGetRootElement(document));
    xmlFreeDoc(document);
    Helpers *helpers = catalogue->shared;
    if (!helpers) {
        diagnostics_file_error(catalogue->diagnostics, first, "Arm's instructions need the helpers in %s",
                               LIBRARY_FILE);
        return false;
    }
    asl_parse_library(arena, files_embedded(arena, state->processor).items[0]->text, &helpers->definitions);
    asl_parse_library(arena, files_embedded(arena, "specs/vendors/arm.asl").items[0]->text, &helpers->definitions);
    asl_parse_library(arena, text_string(&helpers->text), &helpers->definitions);
    return true;
}

static void run_code(void *context) {
    VendorRun *vendor = context;
    flow_call(&vendor->run.flow, &vendor->frame, vendor->code);
}

static VendorRun begin_vendor_run(const EncodingProof *state, Pairing *pairing, Term *word) {
    Terms *terms = pairing->terms;
    const Encoding *encoding = state->entry->detail;
    VendorRun vendor = {{flow_create(&ASL_DIALECT, terms, state->helpers), pairing, &state->own,
                         .condition = term_number(terms, 4, ALWAYS), .is_thumb = encoding->isa == ISA_T32},
                        .code = NULL};
    pairing->fault = term_truth(terms, false);
    VECTOR_EACH (field, &encoding->fields) {
        Term *bits = term_extract(terms, word, field->low, field->width);
        frame_set(terms->arena, &vendor.frame, field->name, datum_bits(bits));
        if (text_equal(field->name, "cond"))
            vendor.run.condition = bits;
    }
    return vendor;
}

static void prove_family(EncodingProof *state, Family family);

static void prove_parts(EncodingProof *state, Family family, size_t first) {
    prove_family(state, (Family){family.items, first});
    prove_family(state, (Family){family.items + first, family.count - first});
}

// Returns whether the code ran for the whole family. Otherwise the family has been dealt with.
static bool run_vendor(EncodingProof *state, VendorRun *vendor, const FamilyTerms *terms, const PseudoNode *code) {
    PseudoFlow *flow = &vendor->run.flow;
    Family family = terms->family;
    vendor->code = code;
    bool has_run = flow_try(flow, run_code);
    size_t defined = family_partition(vendor->run.pairing, terms, flow->excluded);
    if (defined == SIZE_MAX)
        entry_proof_refuse(state->proof, "the pseudocode leaves the result open for some inputs");
    else if (defined < family.count)
        prove_family(state, (Family){family.items, defined});
    else if (!has_run && flow->needs_constant && family.count > 1)
        prove_parts(state, family, family_split(family));
    else if (!has_run && !state->is_varying)
        entry_proof_refuse(state->proof, "%s", flow->problem);
    return has_run && defined == family.count;
}

static void describe_state(VendorRun *vendor) {
    Pairing *pairing = vendor->run.pairing;
    const char *line = pairing->line.start.source->text;
    for (const char *at = line + strcspn(line, " "); *at; at += MAX(text_word_length(at, ""), 1)) {
        RegisterRef named = pairing_register(pairing, at, text_word_length(at, ""));
        if (named.class)
            pairing_add_input(pairing, named, NULL, named.class->width > 32 ? vendor->run.lane_width : 0);
    }
    VECTOR_EACH (written, &vendor->run.written)
        pairing_add_result(pairing, *written, pairing_read(pairing, *written),
                           written->class->width > 32 ? vendor->run.lane_width : 0);
    pairing->broken = vendor->run.flow.broken;
}

static void lack(EncodingProof *state, Family family) {
    if (!state->is_varying)
        entry_proof_lack(state->proof, family.items[0].text, family.count);
}

static bool has_override(const Pairing *pairing, Family family) {
    NumberList numbers = overrides_survey(pairing).numbers;
    for (const Member *member = family.items; member < family.items + family.count; member++)
        VECTOR_EACH (number, &numbers)
            for (size_t i = 0; i < member->immediate_count; i++)
                if (member->immediates[i] == *number && overrides_take(pairing, member->text))
                    return true;
    return false;
}

// Whether a form fits only where an immediate is written out, as the amount of some shifts must be.
static bool needs_literal(const Pairing *pairing, Family family) {
    Pairing alone = *pairing;
    return !pairing->instruction && pairing_match(&alone, family.items[0].text);
}

// A draft is of one word, as a table of immediates would not be worth reading.
static void draft_family(EncodingProof *state, Pairing *pairing, Family family) {
    bool is_wanted =
        state->proof->wants_drafts && !state->entry->is_in_mode && !state->is_varying && *family.items[0].text != '.';
    size_t apart = is_wanted && family.count > 1;
    if (apart)
        prove_family(state, (Family){family.items, 1});
    else if (is_wanted)
        draft_write(&state->proof->drafts, pairing, state->entry->name, &(StringList){0});
    lack(state, (Family){family.items + apart, family.count - apart});
}

static void compare_family(EncodingProof *state, Pairing *pairing, const FamilyTerms *terms) {
    Family family = terms->family;
    size_t encodable = family_partition(pairing, terms, pairing_execute(pairing));
    if (encodable == family.count) {
        bool is_proved = entry_proof_prove(state->proof, pairing, family.count);
        if (!state->is_varying)
            map_put(state->proof->job->arena, &state->covered, pairing->instruction->form, state);
        for (size_t i = 0; is_proved && !state->is_varying && i < family.count; i++)
            VECTOR_PUSH(state->proof->job->arena, &state->proved, family.items[i].word);
    } else if (family.count == 1) {
        lack(state, family);
    } else {
        prove_parts(state, family, encodable && encodable != SIZE_MAX ? encodable : family_split(family));
    }
}

static void prove_family(EncodingProof *state, Family family) {
    EntryProof *proof = state->proof;
    if (!family.count || entry_proof_is_over(proof))
        return;
    Pairing *pairing = entry_proof_pair(proof);
    FamilyTerms terms = family_terms(pairing, family);
    VendorRun vendor = begin_vendor_run(state, pairing, terms.word);
    if (!run_vendor(state, &vendor, &terms, state->decode))
        return;
    pairing_match(pairing, family_line(pairing, &terms));
    if (family.count > 1 && (has_override(pairing, family) || needs_literal(pairing, family))) {
        prove_parts(state, family, family_split(family));
        return;
    }
    if (!run_vendor(state, &vendor, &terms, state->execute))
        return;
    describe_state(&vendor);
    if (pairing->instruction)
        compare_family(state, pairing, &terms);
    else
        draft_family(state, pairing, family);
}

static void prove_variations(EncodingProof *state) {
    EntryProof *proof = state->proof;
    Arena *arena = proof->job->arena;
    VariationList variations = arm_variations(arena, state->entry->detail);
    Random random = {0};
    state->is_varying = true;
    VECTOR_EACH (variation, &variations) {
        WordList words = {0};
        for (unsigned i = 0; i < TRIES_OF_VARIATION; i++) {
            uint32_t plain = state->proved.items[random_below(&random, (unsigned)state->proved.count)];
            VECTOR_PUSH(arena, &words, (plain & ~variation->mask) | variation->value);
        }
        FamilyList families = families_of(arena, proof->platform->target, state->entry->detail, &words);
        size_t start = random_below(&random, (unsigned)families.count);
        for (size_t i = 0, before = proof->proved; i < families.count && proof->proved == before; i++)
            prove_family(state, (Family){families.items[(start + i) % families.count].items, 1});
    }
}

// The definition that reads a family's first word, or NULL.
static const Form *form_of(const Pairing *pairing, Family family) {
    Pairing alone = *pairing;
    return pairing_match(&alone, family.items[0].text) ? alone.instruction->form : NULL;
}

// An alias such as `cmp` or `cset` has a definition of its own, which no plain word reaches. It is proved in full.
static void prove_aliases(EncodingProof *state, const WordList *plain) {
    EntryProof *proof = state->proof;
    Arena *arena = proof->job->arena;
    VariationList variations = arm_alias_variations(arena, state->entry->detail);
    WordList words = {0};
    FamilyList aliases = {0};
    const Pairing *pairing = entry_proof_pair(proof);
    VECTOR_EACH (variation, &variations) {
        words.count = 0;
        VECTOR_EACH (word, plain)
            VECTOR_PUSH(arena, &words, (*word & ~variation->mask) | variation->value);
        FamilyList families = families_of(arena, proof->platform->target, state->entry->detail, &words);
        VECTOR_EACH (family, &families) {
            const Form *form = form_of(pairing, *family);
            if (form && !map_get(&state->covered, form))
                VECTOR_PUSH(arena, &aliases, *family);
        }
    }
    state->is_varying = false;
    VECTOR_EACH (family, &aliases)
        prove_family(state, *family);
}

static void prove(EntryProof *proof, const VendorEntry *entry, const void *shared) {
    Arena *arena = proof->job->arena;
    const Encoding *encoding = entry->detail;
    if (encoding->refusal) {
        entry_proof_refuse(proof, "%s", encoding->refusal);
        return;
    }
    EncodingProof state = {proof, entry, .helpers = &((const Helpers *)shared)->definitions};
    Parsed decode = asl_parse(arena, encoding->decode, &state.own);
    Parsed execute = asl_parse(arena, encoding->execute, &state.own);
    WordList words = arm_plain_words(arena, encoding);
    const char *problem = decode.problem                  ? decode.problem
                          : execute.problem               ? execute.problem
                          : !execute.tree->children.count ? "the entry has no pseudocode"
                          : !words.count                  ? "the encoding has too many words to disassemble"
                                                          : NULL;
    if (problem) {
        entry_proof_refuse(proof, "%s", problem);
        return;
    }
    state.decode = decode.tree;
    state.execute = execute.tree;
    FamilyList families = families_of(arena, proof->platform->target, encoding, &words);
    VECTOR_EACH (family, &families)
        prove_family(&state, *family);
    if (!state.proved.count)
        return;
    prove_variations(&state);
    prove_aliases(&state, &words);
}

static void identify(Text *claim, const VendorEntry *entry, const void *shared) {
    const Encoding *encoding = entry->detail;
    text_format(claim, "%x %x %d\n", encoding->fixed, encoding->value, encoding->has_lane);
    VECTOR_EACH (field, &encoding->fields)
        text_format(claim, "%s %u %u\n", field->name, field->low, field->width);
    const char *code = arena_format(claim->arena, "%s\n%s", encoding->decode, encoding->execute);
    text_append(claim, code);
    fingerprint_add_used(claim, code, text_string(&((const Helpers *)shared)->text));
}

const Vendor AARCH32_VENDOR = {"arm", "arm", "instructionsection", read_aarch32, prepare, prove, identify};
const Vendor AARCH64_VENDOR = {"arm", "aarch64", "instructionsection", read_aarch64, prepare, prove, identify};
