// Code and data before they are linked: sections, symbols and relocations. object/ reads them from files.
#pragma once

#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Section Section;

typedef enum {
    SYMBOL_LOCAL,
    SYMBOL_GLOBAL,
    SYMBOL_WEAK, // Or common, or unique: the linker may choose another definition.
} SymbolBinding;

typedef struct {
    const char *name;
    const Section *section; // NULL if it is common, or defined elsewhere.
    uint64_t offset;
    uint64_t size;             // 0 if it is not known.
    uint64_t common_alignment; // 0 unless it is common.
    SymbolBinding binding;
    const char *visibility; // "hidden" or "protected", or NULL for the default.
    bool is_section;
    bool is_function; // By its type, which may also say neither this nor the next.
    bool is_variable;
    bool is_thread_local;
    bool is_guess;       // The object has no such symbol, and the variable might as well lie elsewhere.
    const char *refusal; // Why nothing that uses it is modelled, or NULL.
} Symbol;

// From this offset on, a section of ARM's holds data, or else instructions.
typedef struct {
    uint64_t offset;
    bool is_data;
    bool is_thumb;
} MappingSymbol;

typedef struct {
    uint64_t offset;
    unsigned type;
    const Symbol *symbol;
    int64_t addend; // 0 where the bytes hold it.
    bool has_addend;
} Relocation;

struct Section {
    const char *name;
    const uint8_t *bytes; // NULL if they are all zero.
    uint64_t size;
    uint64_t alignment;
    uint64_t entry_size;   // Of the constants that a linker may merge and reorder, or 0.
    bool has_strings;      // Those constants are characters, and a string is what is moved.
    size_t group;          // Not 0 if a linker may drop it for another object's copy, with all of the same group.
    const char *signature; // Of that group, or NULL.
    const char *refusal;   // Why nothing that uses it is modelled, or NULL.
    bool is_writable;
    bool is_code;
    bool is_thread_local;
    bool is_large;                  // Its flags let a linker put it more than 2 GiB from the others.
    VECTOR(Relocation) relocations; // By offset.
    VECTOR(MappingSymbol) mappings;
};

// The first relocation at or after the offset, and how many there are before `end`.
const Relocation *object_relocations(const Section *section, uint64_t offset, uint64_t end, size_t *count);
// Where a symbol in a section ends. One with no size runs to the end of the section.
static inline uint64_t object_end(const Symbol *symbol) {
    uint64_t room = symbol->section->size - MIN(symbol->offset, symbol->section->size);
    return symbol->offset + (symbol->size ? MIN(symbol->size, room) : room);
}
// The part of a section that a linker keeps together with the byte at the offset: a constant, a string, or all of it.
typedef struct {
    uint64_t start;
    uint64_t size;
} SectionPiece;

SectionPiece object_piece(const Section *section, uint64_t offset);
// What a mapping symbol says of the byte. Linking big-endian ARM code reverses all words but those of data.
MappingSymbol object_mapping(const Section *section, uint64_t offset);
uint64_t object_number(const uint8_t *bytes, unsigned size, bool big_endian);
