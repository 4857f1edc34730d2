#include "function/reach.h"

#include "base/text.h"
#include "function/linkage.h"

enum {
    LOWEST_ADDRESS = 1 << 16,
    SPARE_REACH = 1 << 24,       // x86-64's small code model keeps all symbols so far below 2 GiB.
    SPARE_SHORT_REACH = 1 << 12, // For a field of 24 bits or fewer.
};

// A linker gathers these by name. The assembler puts the constants of CONST32 and CONST64 in the last five.
static const char SMALL_SECTIONS[] =
    ".sdata .sbss .scommon .gnu.linkonce.s .gnu.linkonce.sb .gnu.linkonce.l4 .gnu.linkonce.l8 .lita .lit4 .lit8";
static const char LARGE_SECTIONS[] = ".ldata .lbss .lrodata .ltext";

// Where another object may define the symbol, its compiler decides by the type, as LLVM does.
static bool is_small_data(const Image *image, const Symbol *symbol, const IrDefinition *definition) {
    if (symbol->section)
        return linkage_is_among(image->terms->arena, symbol->section->name, SMALL_SECTIONS);
    if (!definition)
        return text_equal(symbol->name, "__stack_chk_guard"); // The backend declares it as a pointer.
    if (definition->linkage.is_function)
        return false;
    if (definition->linkage.section)
        return linkage_is_among(image->terms->arena, definition->linkage.section, SMALL_SECTIONS);
    return definition->is_mutable && !definition->is_array && definition->size &&
           definition->size <= image->function->small_data_size;
}

// Whether the definition is sure to be in the same executable or shared library as the code.
static bool is_near(const Image *image, const Symbol *symbol, const IrDefinition *definition) {
    if (symbol->binding == SYMBOL_LOCAL || symbol->visibility || text_equal(symbol->name, IMAGE_OFFSET_TABLE))
        return true;
    if (!image->function->is_for_library && symbol->section)
        return true;
    if (definition)
        return definition->linkage.is_dso_local;
    return text_list_contains(&image->function->ir->module_flags, "direct-access-external-data=1");
}

static bool is_large(const Image *image, const Section *section) {
    return section->is_large || linkage_is_among(image->terms->arena, section->name, LARGE_SECTIONS);
}

// From the symbol to the end of what is known to follow it.
static uint64_t extent_of(const Symbol *symbol, const IrDefinition *definition) {
    return symbol->section ? symbol->section->size - symbol->offset : definition ? definition->size : 0;
}

// A code model bounds the distance to a page, to an entry of the table, or from the thread pointer, only near a symbol.
static bool leads_too_far(const Image *image, const Symbol *symbol, const IrDefinition *definition,
                          const RelocationKind *kind, int64_t addend) {
    unsigned traits = kind->traits;
    if (image->target->layout.pointer_width == 32 ||
        !(traits & (RELOCATION_BY_PAGE | RELOCATION_TINY | RELOCATION_OF_ENTRY | RELOCATION_FROM_THREAD)))
        return false;
    // AArch64's offsets from the thread pointer have no sign.
    bool is_unsigned = traits & RELOCATION_FROM_THREAD && !kind->size;
    uint64_t spare = is_unsigned || traits & RELOCATION_TINY ? SPARE_SHORT_REACH : SPARE_REACH;
    if (addend < 0)
        return -(uint64_t)addend > (is_unsigned ? symbol->offset : spare);
    return (uint64_t)addend > extent_of(symbol, definition) + spare;
}

// Whether a field of 32 bits may be too narrow for an address of 64, or for the distance to it.
static bool may_overflow(const Image *image, const Section *from, const Symbol *symbol, const IrDefinition *definition,
                         const RelocationKind *kind, int64_t addend) {
    if (kind->size != 4 || image->target->layout.pointer_width == 32)
        return false;
    bool is_relative = kind->traits & RELOCATION_RELATIVE;
    bool stays_within = is_relative && symbol->section == from && !(kind->traits & RELOCATION_OF_ENTRY);
    if (is_relative && !stays_within && is_large(image, from))
        return true;
    if (kind->traits & (RELOCATION_OF_ENTRY | RELOCATION_FROM_THREAD))
        return false;
    const char *named = definition ? definition->linkage.section : NULL;
    if (symbol->section ? !stays_within && is_large(image, symbol->section)
                        : named && linkage_is_among(image->terms->arena, named, LARGE_SECTIONS))
        return true;
    if (addend >= 0)
        return (uint64_t)addend > extent_of(symbol, definition) + SPARE_REACH;
    if (kind->traits & RELOCATION_NARROW)
        return addend < -LOWEST_ADDRESS;
    return is_relative && addend < -SPARE_REACH;
}

static const char *problem_of(const Image *image, const Section *section, const Symbol *symbol,
                              const IrDefinition *definition, const RelocationKind *kind) {
    const Function *function = image->function;
    unsigned traits = kind->traits;
    if (traits & RELOCATION_FROM_THREAD && function->emulates_tls)
        return "from the thread pointer, but thread-local storage is emulated";
    if (traits & RELOCATION_FROM_BASE)
        return is_small_data(image, symbol, definition) ? NULL : "from gp, but it may not be small data";
    if (traits & RELOCATION_FROM_THREAD && !(traits & RELOCATION_OF_ENTRY)) {
        if (definition && definition->linkage.is_local_exec)
            return NULL;
        return !function->is_for_library && is_near(image, symbol, definition)
                   ? NULL
                   : "by the local-exec model, but it may be in a shared library";
    }
    if (!(traits & (RELOCATION_RELATIVE | RELOCATION_FROM_TABLE | RELOCATION_BY_PAGE))) {
        bool is_left_to_loader = section->is_writable && 8 * kind->size == image->target->layout.pointer_width;
        return function->may_be_static || is_left_to_loader ? NULL
                                                            : "by an absolute address, in position-independent code";
    }
    // An executable gets a copy of a library's variable, and a stub that stands for its function.
    if (!function->is_for_library || traits & (RELOCATION_OF_ENTRY | RELOCATION_OF_TABLE | RELOCATION_OF_STUB))
        return NULL;
    return is_near(image, symbol, definition) ? NULL : "directly, but in a shared library it may be preempted";
}

const char *reach_refusal(const Image *image, const Section *section, const Symbol *symbol,
                          const IrDefinition *definition, const RelocationKind *kind, int64_t addend) {
    const char *problem = may_overflow(image, section, symbol, definition, kind, addend)
                              ? "by a field of 32 bits, which may overflow"
                              : problem_of(image, section, symbol, definition, kind);
    if (!problem && leads_too_far(image, symbol, definition, kind, addend))
        problem = "with so large an addend that its field may overflow";
    if (!problem && kind->traits & RELOCATION_TINY && image->function->has_small_code_model &&
        (symbol->section != section || kind->traits & RELOCATION_OF_ENTRY))
        problem = "as in the tiny code model, but in the small one it may be too far away";
    const char *name = symbol->is_section && symbol->section ? symbol->section->name : symbol->name;
    return problem ? arena_format(image->terms->arena, "the code reaches %s %s", name, problem) : NULL;
}
