#include "oracle/executable.h"

#include <elf.h>

enum {
    CODE_OFFSET = 0x10000, // A multiple of any page size.
};

typedef struct {
    uint32_t address;
    size_t file_size;
    size_t memory_size;
    uint32_t flags;
} Segment;

typedef struct {
    char *next;
    size_t word; // The size of an address.
} Writer;

static void put(Writer *writer, size_t size, uint64_t value) {
    for (size_t i = 0; i < size; i++)
        *writer->next++ = (char)(value >> 8 * i);
}

static void put_header(Writer *writer, ExecutableFormat format, size_t entry, size_t segment_count) {
    const char identity[EI_NIDENT] = {
        ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, format.is_64_bit ? ELFCLASS64 : ELFCLASS32, ELFDATA2LSB, EV_CURRENT};
    size_t header_size = format.is_64_bit ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);
    writer->next = mempcpy(writer->next, identity, sizeof identity);
    put(writer, 2, ET_EXEC);
    put(writer, 2, format.machine);
    put(writer, 4, EV_CURRENT);
    put(writer, writer->word, entry);
    put(writer, writer->word, header_size); // The segments follow at once.
    put(writer, writer->word, 0);
    put(writer, 4, format.flags);
    put(writer, 2, header_size);
    put(writer, 2, format.is_64_bit ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr));
    put(writer, 2, segment_count);
    put(writer, 6, 0); // There are no sections.
}

static void put_segment(Writer *writer, ExecutableFormat format, Segment segment) {
    put(writer, 4, PT_LOAD);
    if (format.is_64_bit)
        put(writer, 4, segment.flags);
    put(writer, writer->word, segment.file_size ? CODE_OFFSET : 0);
    put(writer, writer->word, segment.address);
    put(writer, writer->word, segment.address);
    put(writer, writer->word, segment.file_size);
    put(writer, writer->word, segment.memory_size);
    if (!format.is_64_bit)
        put(writer, 4, segment.flags);
    put(writer, writer->word, PAGE_BYTES);
}

void executable_add(Arena *arena, Command *command, ExecutableFormat format, Code code) {
    // Older kernels leave out a segment with nothing from the file unless it is the last, so the workspace has a byte.
    const Segment segments[] = {
        {WORKSPACE, 1, WORKSPACE_SIZE, PF_R | PF_W},
        {CODE_ADDRESS, code.size, code.size, PF_R | PF_X},
        {PAGE, 0, PAGE_BYTES, PF_R | PF_W},
    };
    char *file = arena_allocate(arena, CODE_OFFSET + code.size);
    Writer writer = {file, format.is_64_bit ? 8 : 4};
    put_header(&writer, format, CODE_ADDRESS + code.start, COUNT_OF(segments));
    for (size_t i = 0; i < COUNT_OF(segments); i++)
        put_segment(&writer, format, segments[i]);
    memcpy(file + CODE_OFFSET, code.bytes, code.size);
    VECTOR_PUSH(arena, &command->arguments, command_add_file(arena, command, file, CODE_OFFSET + code.size));
}
