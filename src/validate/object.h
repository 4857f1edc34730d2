// A relocatable ELF object: its sections, symbols and relocations, and the assembly that it came from.
#pragma once

#include "machine/target.h"

// In an object made from assembly, the private global `name` has a symbol of this and its name.
#define OBJECT_PRIVATE_PREFIX "isel_verify_private_"

typedef struct Section Section;

typedef struct {
    const char *name;
    const Section *section; // NULL if it is defined elsewhere.
    uint64_t offset;
    uint64_t size; // 0 if it is not known.
    bool is_thread_local;
} Symbol;

typedef struct {
    uint64_t offset;
    unsigned type;
    const Symbol *symbol;
    int64_t addend; // 0 where the bytes hold it.
} Relocation;

struct Section {
    const char *name;
    const uint8_t *bytes; // NULL if they are all zero.
    uint64_t size;
    uint64_t alignment;
    uint64_t entry_size; // Of the constants that a linker may merge and reorder, or 0.
    bool is_loaded;
    bool is_writable;
    bool is_code;
    VECTOR(Relocation) relocations; // By offset.
};

typedef struct {
    const char *path;
    const Source *assembly; // Or NULL.
    const char *bytes;
    size_t size;
    unsigned machine; // As in an ELF header.
    bool big_endian;
    VECTOR(Section) sections;
    VECTOR(Symbol) symbols;
    Map symbols_by_name;
} Object;

bool object_is_elf(const char *bytes, size_t size);
// Returns NULL, and sets `problem`, if the bytes are not a sound relocatable object.
Object *object_parse(Arena *arena, const char *path, const char *bytes, size_t size, const char **problem);
// The first relocation at or after the offset, and how many there are before `end`.
const Relocation *object_relocations(const Section *section, uint64_t offset, uint64_t end, size_t *count);
// Where a symbol in a section ends. One with no size runs to the end of the section.
static inline uint64_t object_end(const Symbol *symbol) {
    uint64_t room = symbol->section->size - MIN(symbol->offset, symbol->section->size);
    return symbol->offset + (symbol->size ? MIN(symbol->size, room) : room);
}
uint64_t object_number(const uint8_t *bytes, unsigned size, bool big_endian);

// Assembles the text with LLVM, or reports its errors and returns NULL. LLVM may end the process on some mistakes.
Object *object_assemble(Arena *arena, const Target *target, const Source *assembly, Diagnostics *diagnostics);
// For each offset in a section of code, the line of the assembly that it came from, or 0.
unsigned *object_lines(Arena *arena, const Target *target, const Object *object, const Section *section);
