#include "object/marks.h"

#include "base/text.h"
#include "term/bits.h"

#include <elf.h>
#include <inttypes.h>

enum {
    WORD = 4,
    PROPERTY_HEADER = 2 * WORD,
    NOTE_HEADER = 3 * WORD,
    LEB_BITS = 7,
};

static uint64_t word_at(const Object *object, const Section *section, uint64_t offset) {
    return offset + WORD <= section->size ? object_number(section->bytes + offset, WORD, object->big_endian) : 0;
}

static uint64_t padded(const Object *object, uint64_t size) {
    uint64_t unit = object->pointer_width / 8;
    return (size + unit - 1) / unit * unit;
}

static void add_properties(Arena *arena, const Object *object, const Section *section, SectionPiece note,
                           StringList *names) {
    uint64_t end = MIN(note.start + note.size, section->size);
    for (uint64_t at = note.start; at < end;
         at += PROPERTY_HEADER + padded(object, word_at(object, section, at + WORD))) {
        uint64_t type = word_at(object, section, at);
        uint64_t bits = type >= GNU_PROPERTY_LOPROC ? word_at(object, section, at + PROPERTY_HEADER) : 0;
        for (; bits; bits &= bits - 1)
            VECTOR_PUSH(arena, names, arena_format(arena, "gnu-property-%" PRIx64 "=%" PRIx64, type, bits & -bits));
    }
}

StringList marks_properties(Arena *arena, const Object *object) {
    StringList names = {0};
    VECTOR_EACH (section, &object->sections) {
        if (!section->bytes || !text_equal(section->name, ".note.gnu.property"))
            continue;
        for (uint64_t at = 0; at < section->size;) {
            SectionPiece note = {at + padded(object, NOTE_HEADER + word_at(object, section, at)),
                                 word_at(object, section, at + WORD)};
            if (word_at(object, section, at + NOTE_HEADER - WORD) == NT_GNU_PROPERTY_TYPE_0)
                add_properties(arena, object, section, note, &names);
            at = note.start + padded(object, note.size);
        }
    }
    return names;
}

// The table holds numbers of symbols in ULEB128. A linker folds whole sections, so any symbol of one keeps it apart.
static bool is_listed(const Object *object, const Section *table, const Symbol *symbol) {
    uint64_t index = 0;
    unsigned shift = 0;
    for (uint64_t at = 0; table->bytes && at < table->size && shift < WORD_BITS; at++) {
        index |= (table->bytes[at] & bits_low_mask(LEB_BITS)) << shift;
        shift += LEB_BITS;
        if (table->bytes[at] >> LEB_BITS)
            continue;
        const Symbol *listed = index < object->symbols.count ? &object->symbols.items[index] : NULL;
        if (listed && (listed == symbol || (symbol->section && listed->section == symbol->section)))
            return true;
        index = shift = 0;
    }
    return false;
}

bool marks_allow_folding(const Object *object, const Symbol *symbol) {
    VECTOR_EACH (section, &object->sections)
        if (text_equal(section->name, ".llvm_addrsig") && !is_listed(object, section, symbol))
            return true;
    return false;
}
