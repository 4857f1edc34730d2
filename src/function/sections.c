#include "function/sections.h"

#include "base/text.h"
#include "function/linkage.h"

static const char READ_ONLY[] =
    ".text .ltext .rodata .rodata1 .lrodata .gnu.linkonce.t .gnu.linkonce.r .gnu.linkonce.lr";
static const char LOADED[] = ".data .data1 .sdata .tdata .ldata .gnu.linkonce.d .gnu.linkonce.s .gnu.linkonce.td "
                             ".gnu.linkonce.l .gnu.linkonce.l4 .gnu.linkonce.l8 .lita .lit4 .lit8";
static const char CLEARED[] =
    ".bss .sbss .tbss .lbss .scommon .gnu.linkonce.b .gnu.linkonce.sb .gnu.linkonce.tb .gnu.linkonce.lb";

static bool holds_only_zeros(const Section *section) {
    for (uint64_t i = 0; section->bytes && i < section->size; i++)
        if (section->bytes[i])
            return false;
    return !section->relocations.count;
}

const char *sections_unasked_refusal(Arena *arena, const Section *section) {
    const char *name = section->name;
    if (section->refusal)
        return section->refusal;
    if (linkage_is_among(arena, name, READ_ONLY))
        return section->is_writable
                   ? arena_format(arena, "the section %s is writable, but one of that name may be put in ROM", name)
                   : NULL;
    if (linkage_is_among(arena, name, CLEARED))
        return holds_only_zeros(section)
                   ? NULL
                   : arena_format(arena, "the section %s has contents, but one of that name may be cleared", name);
    if (linkage_is_among(arena, name, LOADED))
        return NULL;
    return arena_format(arena, "the IR does not ask for the section %s, which a linker script may treat in any way",
                        name);
}

const char *sections_refusal(Arena *arena, const Object *object, const IrFunction *function, const Section *section) {
    // Outlined code goes where its callers are.
    if (section->is_code && function->linkage.section && text_equal(section->name, function->linkage.section))
        return NULL;
    VECTOR_EACH (global, &function->globals) {
        const Symbol *symbol = global->linkage.section ? linkage_symbol(arena, object, global->symbol) : NULL;
        if (symbol && symbol->section == section)
            return NULL;
    }
    return sections_unasked_refusal(arena, section);
}

// OpenBSD links with --execute-only, and so does Fuchsia on its target that has a link register.
static bool has_unreadable_code(const Target *target) {
    return target->layout.pointer_width == 64 &&
           (strstr(target->triple, "-openbsd") ||
            (strstr(target->triple, "-fuchsia") && target->convention.link.class));
}

const char *sections_read_refusal(const Target *target, const Section *section, SectionPiece piece) {
    if (!section || !section->is_code)
        return NULL;
    if (has_unreadable_code(target))
        return "data among the code is not modelled: on this system code cannot be read";
    bool has_code = piece.size && !object_mapping(section, piece.start).is_data;
    VECTOR_EACH (mapping, &section->mappings)
        has_code |= !mapping->is_data && mapping->offset - piece.start < piece.size;
    return has_code && target->layout.big_endian
               ? "big-endian data that is marked as code is not modelled: a linker may swap its bytes"
               : NULL;
}
