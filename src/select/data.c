#include "select/data.h"

#include "base/text.h"
#include "function/initialisers.h"
#include "function/linkage.h"
#include "select/symbols.h"

#include <inttypes.h>

enum {
    BYTES_A_LINE = 24,
    LARGEST_SMALL_DATA = 8,
};

static void reach(Arena *arena, Map *seen, IrDefinitionList *reached, const IrDefinition *global) {
    if (!global || map_get(seen, global))
        return;
    map_put(arena, seen, global, seen);
    VECTOR_PUSH(arena, reached, global);
}

IrDefinitionList data_reached(Arena *arena, const IrFunction *function) {
    IrDefinitionList reached = {0};
    Map seen = {0};
    VECTOR_EACH (global, &function->globals)
        reach(arena, &seen, &reached, global->definition);
    for (size_t i = 0; i < reached.count; i++)
        VECTOR_EACH (datum, &reached.items[i]->data)
            reach(arena, &seen, &reached, datum->target);
    return reached;
}

// This list only keeps the optimiser from dropping what it names. `llvm.used` binds the linker too.
static bool is_for_optimiser(const IrDefinition *global) {
    return text_equal(global->symbol, "llvm.compiler.used");
}

static bool has_name(const IrDefinition *global) {
    return *global->symbol && symbol_can_name_global(global->symbol);
}

const char *data_refusal(Arena *arena, const IrDefinition *global) {
    if (is_for_optimiser(global))
        return NULL;
    if (global->unsupported)
        return arena_format(arena, "%s @%s is not modelled", global->unsupported, global->symbol);
    if (global->linkage.is_weak_reference)
        return "the linkage extern_weak is not modelled";
    if (text_starts_with(global->symbol, "llvm.") && !global->linkage.is_function)
        return "a variable that speaks to the backend is not selected";
    bool has_names = has_name(global) && symbol_can_be_quoted(global->linkage.section) &&
                     symbol_can_be_quoted(global->linkage.comdat);
    VECTOR_EACH (datum, &global->data) {
        if (datum->label)
            return "the address of a block is not selected";
        if (datum->target && datum->size != sizeof(uint32_t) && datum->size != sizeof(uint64_t))
            return "an address that has neither 32 nor 64 bits is not selected";
        has_names &= !datum->target || has_name(datum->target);
        if (datum->target && datum->target->linkage.is_weak_reference)
            return "the linkage extern_weak is not modelled";
    }
    return has_names ? NULL : "it uses a name that assembly cannot hold";
}

bool data_is_defined(Arena *arena, const IrDefinition *global) {
    return !global->linkage.is_function && global->linkage.binding != IR_BINDING_DECLARED &&
           !is_for_optimiser(global) && !data_refusal(arena, global);
}

static bool holds_address(const IrDefinition *variable) {
    VECTOR_EACH (datum, &variable->data)
        if (datum->target && !datum->is_relative)
            return true;
    return false;
}

static bool is_zero(const IrDefinition *variable) {
    VECTOR_EACH (datum, &variable->data) {
        if (datum->target)
            return false;
        VECTOR_EACH (byte, &datum->bytes)
            if (*byte)
                return false;
    }
    return true;
}

// The name of such a section decides its type, whatever the directive says.
static bool takes_no_room(const char *section) {
    static const char *const NAMES[] = {".bss", ".tbss", ".sbss"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (text_starts_with(section, NAMES[i]) && strchr(".", section[strlen(NAMES[i])]))
            return true;
    return false;
}

// Another object that declares such a variable may reach it from gp.
static bool is_small_data(const Target *target, const IrDefinition *variable) {
    return target_feature(target, "small-data") && variable->linkage.binding != IR_BINDING_LOCAL &&
           variable->is_mutable && !variable->is_array && variable->size && variable->size <= LARGEST_SMALL_DATA;
}

// A constant has a section of its own, so that a proof need not tell it apart from its neighbours. One that holds an
// address is written by the loader.
static const char *section_of(Arena *arena, const Target *target, const IrDefinition *variable) {
    if (variable->linkage.section)
        return variable->linkage.section;
    if (variable->linkage.is_thread_local)
        return is_zero(variable) ? ".tbss" : ".tdata";
    if (is_small_data(target, variable))
        return is_zero(variable) ? ".sbss" : ".sdata";
    if (variable->is_mutable)
        return is_zero(variable) ? ".bss" : ".data";
    return arena_format(arena, "%s.%s", holds_address(variable) ? ".data.rel.ro" : ".rodata", variable->symbol);
}

static void write_zeros(Text *text, uint64_t count) {
    if (count)
        text_format(text, "\t.zero\t%" PRIu64 "\n", count);
}

static void write_address(Text *text, const IrDefinition *owner, const IrDatum *datum) {
    text_format(text, "\t.%" PRIu64 "byte\t%s", datum->size, symbol_quote(text->arena, datum->target->symbol));
    if (datum->is_relative)
        text_format(text, "-%s", symbol_quote(text->arena, owner->symbol));
    unsigned unused = WORD_BITS - 8 * (unsigned)datum->size;
    if (datum->addend)
        text_format(text, "%+" PRId64, (int64_t)(datum->addend << unused) >> unused);
    text_append(text, "\n");
}

static void write_contents(Text *text, const IrDefinition *variable) {
    uint64_t end = 0;
    VECTOR_EACH (datum, &variable->data) {
        if (!datum->target && !datum->bytes.count)
            continue;
        write_zeros(text, datum->offset - end);
        if (datum->target)
            write_address(text, variable, datum);
        for (size_t i = 0; i < datum->bytes.count; i++)
            text_format(text, "%s%u%s", i % BYTES_A_LINE ? "," : "\t.byte\t", datum->bytes.items[i],
                        (i + 1) % BYTES_A_LINE && i + 1 < datum->bytes.count ? "" : "\n");
        end = datum->offset + datum->size;
    }
    write_zeros(text, variable->size - end);
}

// An empty variable takes a byte, so that it has an address of its own. In a named section it does not, since a
// program may walk through that as an array.
static void write_variable(Text *text, const Target *target, const IrDefinition *variable, const Map *writable) {
    Arena *arena = text->arena;
    IrLinkage linkage = variable->linkage;
    const char *symbol = symbol_quote(arena, variable->symbol);
    if (linkage.is_common) {
        linkage.binding = IR_BINDING_DECLARED;
        text_format(text, "\n%s\t.type\t%s,%%object\n\t.comm\t%s,%" PRIu64 ",%" PRIu64 "\n",
                    symbol_binding(arena, variable->symbol, linkage), symbol, symbol, MAX(variable->size, 1),
                    linkage.alignment);
        return;
    }
    const char *section = section_of(arena, target, variable);
    const char *flags = linkage.is_thread_local ? "awT" : map_get_string(writable, section) ? "aw" : "a";
    if (target_feature(target, "small-data") && linkage_is_among(arena, section, ".sdata .sbss"))
        flags = arena_format(arena, "%ss", flags);
    text_format(text, "\n%s%s\t.balign\t%" PRIu64 "\n\t.type\t%s,%%object\n%s:\n",
                symbol_section(arena, section, flags, takes_no_room(section) ? "nobits" : "progbits", linkage.comdat),
                symbol_binding(arena, variable->symbol, linkage), linkage.alignment, symbol, symbol);
    if (is_zero(variable))
        write_zeros(text, linkage.section ? variable->size : MAX(variable->size, 1));
    else
        write_contents(text, variable);
    text_format(text, "\t.size\t%s, %" PRIu64 "\n", symbol, variable->size);
}

const char *data_text(Arena *arena, const Target *target, IrDefinitionList globals) {
    Text text = {.arena = arena};
    Map writable = {0};
    VECTOR_EACH (global, &globals)
        if (data_is_defined(arena, *global) && ((*global)->is_mutable || holds_address(*global)))
            map_put_string(arena, &writable, section_of(arena, target, *global), &writable);
    VECTOR_EACH (global, &globals) {
        if (data_is_defined(arena, *global))
            write_variable(&text, target, *global, &writable);
        else if ((*global)->linkage.binding == IR_BINDING_DECLARED && !data_refusal(arena, *global))
            text_append(&text, symbol_binding(arena, (*global)->symbol, (*global)->linkage));
    }
    return text_string(&text);
}

// It is the check that each function's proof makes of the globals that it can reach.
Result data_check(Arena *arena, const Platform *platform, const Object *object, const Map *variables,
                  const IrDefinition *variable) {
    const Symbol *symbol = linkage_symbol(arena, object, variable->symbol);
    if (!symbol || (!symbol->section && !symbol->common_alignment))
        return (Result){VERDICT_WRONG, "the object does not define it", NULL};
    Terms *terms = terms_create(arena, false);
    Diagnostics *ignored = arena_copy(arena, &(Diagnostics){.arena = arena}, sizeof *ignored);
    MachineRun *run = machine_create(terms, platform->instructions, platform->target->base_features, ignored);
    Image *image = image_create(terms, platform->target, object, &(Symbol){.section = &(Section){0}}, run);
    image->variables = variables;
    IrFunction user = {.globals = {&(IrGlobal){.definition = variable}, 1, 1}};
    const char *mismatch = initialisers_mismatch(image, &user);
    if (mismatch)
        return (Result){VERDICT_WRONG, mismatch, NULL};
    const char *refusal = run->host.memory.unsupported;
    return (Result){refusal ? VERDICT_UNSUPPORTED : VERDICT_PROVED, refusal ? refusal : "", NULL};
}
