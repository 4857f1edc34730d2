#include "function/linkage.h"

#include "base/text.h"
#include "function/sections.h"
#include "targets/port.h"

static const char *const IR_BINDINGS[] = {
    [IR_BINDING_STRONG] = "a strong definition",
    [IR_BINDING_LOCAL] = "local",
    [IR_BINDING_WEAK] = "a weak definition",
    [IR_BINDING_DECLARED] = "defined elsewhere",
};

static const char *const SYMBOL_BINDINGS[] = {
    [SYMBOL_LOCAL] = "local",
    [SYMBOL_GLOBAL] = "global",
    [SYMBOL_WEAK] = "weak",
};

static bool is_defined(const Symbol *symbol) {
    return symbol->section || symbol->common_alignment;
}

static bool bindings_agree(IrLinkage linkage, const Symbol *symbol, bool is_subject) {
    // An undefined weak symbol may be null.
    if (!is_defined(symbol))
        return symbol->binding == SYMBOL_GLOBAL;
    switch (linkage.binding) {
    case IR_BINDING_STRONG:
        return symbol->binding == SYMBOL_GLOBAL || (is_subject && symbol->binding == SYMBOL_LOCAL);
    case IR_BINDING_LOCAL:
        return symbol->binding == SYMBOL_LOCAL;
    case IR_BINDING_WEAK:
        // A common symbol overrides a weak one, and grows to the largest of its name. LLVM has no thread-local ones.
        return symbol->binding == SYMBOL_WEAK &&
               (symbol->common_alignment ? linkage.is_common : !linkage.is_common || linkage.is_thread_local);
    case IR_BINDING_DECLARED:
        return symbol->binding != SYMBOL_LOCAL;
    }
    return false;
}

static const char *const PREFIXES[] = {"", ".L", OBJECT_PRIVATE_PREFIX};

const Symbol *linkage_symbol(Arena *arena, const Object *object, const char *name) {
    const Symbol *symbol = NULL;
    for (size_t i = 0; i < COUNT_OF(PREFIXES) && !symbol && *name; i++)
        symbol = map_get_string(&object->symbols_by_name, i ? arena_format(arena, "%s%s", PREFIXES[i], name) : name);
    return symbol;
}

const IrDefinition *linkage_variable(const Map *variables, const Symbol *symbol) {
    const IrDefinition *variable = NULL;
    for (size_t i = 0; i < COUNT_OF(PREFIXES) && !variable && *symbol->name && !symbol->is_section; i++)
        if (text_starts_with(symbol->name, PREFIXES[i]))
            variable = map_get_string(variables, symbol->name + strlen(PREFIXES[i]));
    return variable;
}

bool linkage_is_among(Arena *arena, const char *section, const char *names) {
    StringList starts = text_split(arena, names, " ");
    VECTOR_EACH (start, &starts)
        if (text_starts_with(section, *start) && strchr(".", section[strlen(*start)]))
            return true;
    return false;
}

bool linkage_is_constant(Arena *arena, const Target *target, const Section *section) {
    return !section->is_writable || (!section->is_thread_local &&
                                     linkage_is_among(arena, section->name, port_of(target)->code->constant_sections));
}

bool linkage_may_share(const IrDefinition *a, const IrDefinition *b) {
    return !a->is_mutable && !b->is_mutable && (a->may_be_merged || b->may_be_merged);
}

const char *linkage_shared_entry(Arena *arena, const Object *object, const IrFunction *function, const Symbol *symbol) {
    if (symbol->binding == SYMBOL_LOCAL && !function->is_address_taken)
        return NULL;
    const IrDefinition *own = function->functions ? linkage_variable(function->functions, symbol) : NULL;
    VECTOR_EACH (other, &object->symbols) {
        if (!own || other->section != symbol->section || other->offset > symbol->offset)
            continue;
        // LLVM gives no bytes to a function that is never entered. That is its own fault, and not the next one's.
        bool is_twin = other->offset == symbol->offset && (other->size || !symbol->size);
        const IrDefinition *rival = linkage_variable(function->variables, other);
        if (!rival || symbol->offset - other->offset >= rival->size)
            rival = is_twin ? linkage_variable(function->functions, other) : NULL;
        if (rival && rival != own && !linkage_may_share(own, rival))
            return arena_format(arena, "@%s and @%s have one address in the object, but not in the IR", own->symbol,
                                rival->symbol);
    }
    return NULL;
}

// Hexagon sorts small data into subsections by size.
static bool is_section(const char *given, const char *wanted) {
    bool is_small = text_equal(wanted, ".sdata") || text_equal(wanted, ".sbss");
    return text_equal(given, wanted) || (is_small && text_starts_with(given, wanted) && given[strlen(wanted)] == '.');
}

static const char *place_mismatch(Arena *arena, const char *name, IrLinkage linkage, const Symbol *symbol) {
    const Section *section = symbol->section;
    bool is_strong = linkage.binding == IR_BINDING_STRONG;
    if (linkage.binding != IR_BINDING_DECLARED && !linkage.comdat && section->group &&
        (is_strong || !linkage.section || section->signature))
        return arena_format(arena, "@%s has no comdat in the IR, but its section is in a COMDAT group", name);
    if (is_strong && linkage.comdat && !section->group)
        return arena_format(arena, "@%s is in the comdat %s in the IR, but in none in the object", name,
                            linkage.comdat);
    if (linkage.comdat && section->signature && !text_equal(section->signature, linkage.comdat))
        return arena_format(arena, "@%s is in the comdat %s in the IR, but in %s in the object", name, linkage.comdat,
                            section->signature);
    if (linkage.section && linkage.binding != IR_BINDING_DECLARED && !is_section(section->name, linkage.section))
        return arena_format(arena, "@%s is in the section %s in the IR, but in %s in the object", name, linkage.section,
                            section->name);
    const char *unasked =
        linkage.section || linkage.binding == IR_BINDING_DECLARED ? NULL : sections_unasked_refusal(arena, section);
    if (unasked || !linkage.is_function)
        return unasked;
    bool is_thumb = object_mapping(section, symbol->offset).is_thumb;
    if (is_thumb && symbol->offset % 2 == 0)
        return arena_format(arena, "@%s is Thumb code, but its symbol does not say so", name);
    if (section->alignment < linkage.alignment || (symbol->offset - is_thumb) % linkage.alignment)
        return arena_format(arena, "@%s is less aligned in the object than in the IR", name);
    return NULL;
}

const char *linkage_mismatch(Arena *arena, const char *name, IrLinkage linkage, const Symbol *symbol, bool is_subject) {
    if (symbol->refusal)
        return symbol->refusal;
    if (!bindings_agree(linkage, symbol, is_subject))
        return arena_format(arena, "@%s is %s in the IR, but its symbol is %s", name,
                            linkage.is_common ? "common" : IR_BINDINGS[linkage.binding],
                            symbol->common_alignment ? "common" : SYMBOL_BINDINGS[symbol->binding]);
    for (size_t i = 1; i < COUNT_OF(PREFIXES) && linkage.binding != IR_BINDING_LOCAL && symbol->name; i++)
        if (text_starts_with(symbol->name, PREFIXES[i]) && text_equal(symbol->name + strlen(PREFIXES[i]), name))
            return arena_format(arena, "@%s is not local in the IR, but its symbol is named %s", name, symbol->name);
    const char *misplaced = symbol->section ? place_mismatch(arena, name, linkage, symbol) : NULL;
    if (misplaced)
        return misplaced;
    if (linkage.is_thread_local != symbol->is_thread_local)
        return arena_format(arena, "@%s is thread-local in the %s alone", name,
                            linkage.is_thread_local ? "IR" : "object");
    // Across a shared library's border, a variable is copied and a function gets a stub.
    if (linkage.is_function ? symbol->is_variable : symbol->is_function)
        return arena_format(arena, "@%s is a %s in the IR, but its symbol has another type", name,
                            linkage.is_function ? "function" : "variable");
    const char *wanted = linkage.visibility ? linkage.visibility : "default";
    const char *given = symbol->visibility ? symbol->visibility : "default";
    // The definition decides the visibility of a symbol that is only referred to.
    if (symbol->binding == SYMBOL_LOCAL || text_equal(wanted, given) || (!is_defined(symbol) && !symbol->visibility))
        return NULL;
    return arena_format(arena, "@%s has %s visibility in the IR, but its symbol has %s visibility", name, wanted,
                        given);
}

// A program may walk a section of its own as an array. The usual ones hold what did not ask for them, too.
static bool is_padded(Arena *arena, const IrDefinition *definition, const Section *section) {
    static const char USUAL[] = ".text .data .rodata .bss .sdata .sbss .tdata .tbss .ldata .lbss .lrodata";
    return definition->section_alignment && !section->is_code && !linkage_is_among(arena, section->name, USUAL) &&
           (section->alignment > definition->section_alignment || section->size > definition->section_size);
}

// The IR takes its addresses from the object, so a fault in the layout would only make the IR undefined, or wrong
// alike.
const char *linkage_layout_mismatch(Arena *arena, const IrDefinition *definition, uint64_t alignment,
                                    const Symbol *symbol) {
    const Section *section = symbol->section;
    bool is_aligned = section ? section->alignment >= alignment && symbol->offset % alignment == 0
                              : !symbol->common_alignment || symbol->common_alignment >= alignment;
    if (definition->size && !is_aligned)
        return "a global that is less aligned than its definition is not modelled";
    if ((symbol->size || symbol->common_alignment) && symbol->size < definition->size)
        return "a global that is smaller than its definition is not modelled";
    if (section && is_padded(arena, definition, section))
        return arena_format(arena, "the section %s is more aligned or larger than the IR's variables make it",
                            section->name);
    if (!section || !section->entry_size || section->refusal || !definition->size)
        return NULL;
    if (!definition->may_be_merged)
        return arena_format(arena, "@%s has an address of its own in the IR, but is in the mergeable section %s",
                            definition->symbol, section->name);
    SectionPiece piece = object_piece(section, symbol->offset);
    if (symbol->offset > section->size || definition->size > piece.start + piece.size - symbol->offset)
        return arena_format(arena, "@%s is in the mergeable section %s, where the linker may take it apart",
                            definition->symbol, section->name);
    return NULL;
}
