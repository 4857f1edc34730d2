#include "conform/prediction.h"

#include "base/text.h"

const char PAGE_FAULT[] = "the access leaves the page";

// The values that the evaluators keep for a byte that is loaded, an access, a fault and a leaf that is left open.
typedef struct {
    const uint64_t *address;
    uint64_t *input;
} LoadedByte;

typedef struct {
    const uint64_t *happens;
    const uint64_t *stored; // NULL for a load.
    unsigned size;
} Touch;

typedef struct {
    const uint64_t *happens;
    const char *message;
} Fault;

typedef struct {
    uint64_t *input;
    unsigned width;
} Open;

struct Predictor {
    const Instance *instance;
    Addresses addresses;
    Evaluator *evaluator;
    PortList inputs;
    PortList outputs;
    VECTOR(LoadedByte) loaded;
    VECTOR(Touch) touches;
    VECTOR(Fault) faults;
    VECTOR(Open) open;
    bool is_uninterpreted;
};

static const Slot *slot_of(const Instance *instance, const Term *leaf) {
    VECTOR_EACH (slot, &instance->slots)
        if (slot->cell->initial == leaf)
            return slot;
    return NULL;
}

static PortList input_ports(const Instance *instance, Evaluator *evaluator) {
    PortList ports = {0};
    VECTOR_EACH (leaf, evaluator_leaves(evaluator))
        if (slot_of(instance, *leaf))
            VECTOR_PUSH(instance->arena, &ports, (Port){slot_of(instance, *leaf), evaluator_input(evaluator, *leaf)});
    return ports;
}

static void load_ports(const PortList *ports, const uint8_t *trial) {
    VECTOR_EACH (port, ports)
        memcpy(port->words, trial + port->slot->offset, port->slot->size);
}

Addresses addresses_create(const Instance *instance, const TermList *others) {
    const Memory *memory = &instance->run->host.memory;
    TermList roots = {0};
    VECTOR_EACH (access, &memory->accesses)
        VECTOR_PUSH(instance->arena, &roots, access->address);
    VECTOR_EACH (other, others)
        VECTOR_PUSH(instance->arena, &roots, *other);
    Evaluator *evaluator = evaluator_create(memory->terms, roots.items, roots.count);
    const uint64_t **starts = ARENA_ARRAY(instance->arena, const uint64_t *, memory->accesses.count);
    for (size_t i = 0; i < memory->accesses.count; i++)
        starts[i] = evaluator_value(evaluator, memory->accesses.items[i].address).words;
    return (Addresses){evaluator, input_ports(instance, evaluator), starts};
}

void addresses_evaluate(const Addresses *addresses, const uint8_t *trial) {
    load_ports(&addresses->inputs, trial);
    evaluator_run(addresses->evaluator);
}

static Evaluator *create_evaluator(const Instance *instance) {
    const MachineRun *run = instance->run;
    TermList roots = {0};
    VECTOR_EACH (slot, &instance->slots)
        if (slot->cell->is_written)
            VECTOR_PUSH(instance->arena, &roots, slot->cell->current);
    VECTOR_EACH (fault, &run->faults)
        VECTOR_PUSH(instance->arena, &roots, fault->condition);
    VECTOR_EACH (access, &run->host.memory.accesses) {
        VECTOR_PUSH(instance->arena, &roots, access->guard);
        if (access->is_store)
            VECTOR_PUSH(instance->arena, &roots, access->contents.bytes);
    }
    return evaluator_create(run->registers.terms, roots.items, roots.count);
}

static bool is_loaded_byte(const Term *leaf) {
    return leaf->op == TERM_APPLY && text_equal(leaf->name, MEMORY_FUNCTION);
}

static void connect_leaves(Predictor *predictor) {
    const Instance *instance = predictor->instance;
    const TermList *leaves = evaluator_leaves(predictor->evaluator);
    TermList byte_addresses = {0};
    VECTOR_EACH (leaf, leaves)
        if (is_loaded_byte(*leaf))
            VECTOR_PUSH(instance->arena, &byte_addresses, (*leaf)->operands[0]);
    predictor->addresses = addresses_create(instance, &byte_addresses);
    predictor->inputs = input_ports(instance, predictor->evaluator);
    VECTOR_EACH (leaf, leaves) {
        uint64_t *input = evaluator_input(predictor->evaluator, *leaf);
        if (is_loaded_byte(*leaf)) {
            Bits address = evaluator_value(predictor->addresses.evaluator, (*leaf)->operands[0]);
            VECTOR_PUSH(instance->arena, &predictor->loaded, (LoadedByte){address.words, input});
        } else if (!slot_of(instance, *leaf)) {
            VECTOR_PUSH(instance->arena, &predictor->open, (Open){input, (*leaf)->width});
            predictor->is_uninterpreted |= (*leaf)->op == TERM_APPLY;
        }
    }
}

static const uint64_t *words_of(const Predictor *predictor, const Term *term) {
    return evaluator_value(predictor->evaluator, term).words;
}

Predictor *predictor_create(const Instance *instance) {
    Arena *arena = instance->arena;
    Predictor *predictor = ARENA_NEW(arena, Predictor);
    predictor->instance = instance;
    predictor->evaluator = create_evaluator(instance);
    connect_leaves(predictor);
    VECTOR_EACH (slot, &instance->slots)
        if (slot->cell->is_written)
            VECTOR_PUSH(arena, &predictor->outputs, (Port){slot, (uint64_t *)words_of(predictor, slot->cell->current)});
    VECTOR_EACH (fault, &instance->run->faults)
        VECTOR_PUSH(arena, &predictor->faults, (Fault){words_of(predictor, fault->condition), fault->message});
    VECTOR_EACH (access, &instance->run->host.memory.accesses)
        VECTOR_PUSH(arena, &predictor->touches,
                    (Touch){words_of(predictor, access->guard),
                            access->is_store ? words_of(predictor, access->contents.bytes) : NULL, access->size});
    return predictor;
}

static void choose_variant(Predictor *predictor, unsigned variant) {
    Random random = {variant};
    VECTOR_EACH (open, &predictor->open) {
        if (variant >= SAMPLED_VARIANT)
            bits_sample(open->input, open->width, &random);
        else
            memset(open->input, variant ? UINT8_MAX : 0, bits_word_count(open->width) * sizeof(uint64_t));
        bits_trim(open->input, open->width);
    }
}

// The offset of the bytes in the data of a trial, or -1 if they are not all in the window.
static ptrdiff_t offset_of(const Instance *instance, uint64_t address, unsigned size) {
    uint64_t offset = address - ORACLE_PAGE_ADDRESS - instance->snippet.window_offset;
    bool is_inside = offset < instance->snippet.window_size && offset + size <= instance->snippet.window_size;
    return is_inside ? (ptrdiff_t)(instance->window_start + offset) : -1;
}

// The window holds every byte of the page that a trial reaches, so an access that leaves it leaves the page.
static const char *access_memory(const Predictor *predictor, uint8_t *outputs) {
    for (size_t i = 0; i < predictor->touches.count; i++) {
        const Touch *touch = &predictor->touches.items[i];
        ptrdiff_t offset = offset_of(predictor->instance, *predictor->addresses.starts[i], touch->size);
        if (*touch->happens && offset < 0)
            return PAGE_FAULT;
        if (*touch->happens && touch->stored)
            memcpy(outputs + offset, touch->stored, touch->size);
    }
    return NULL;
}

const char *predictor_run(Predictor *predictor, const uint8_t *inputs, uint8_t *outputs, unsigned variant) {
    const Instance *instance = predictor->instance;
    addresses_evaluate(&predictor->addresses, inputs);
    load_ports(&predictor->inputs, inputs);
    VECTOR_EACH (byte, &predictor->loaded) {
        ptrdiff_t offset = offset_of(instance, *byte->address, 1);
        *byte->input = offset < 0 ? 0 : inputs[offset];
    }
    choose_variant(predictor, variant);
    evaluator_run(predictor->evaluator);

    memcpy(outputs, inputs, instance->window_start + instance->snippet.window_size);
    VECTOR_EACH (port, &predictor->outputs)
        memcpy(outputs + port->slot->offset, port->words, (port->slot->width + 7) / 8);
    VECTOR_EACH (fault, &predictor->faults)
        if (*fault->happens)
            return fault->message;
    return access_memory(predictor, outputs);
}

const uint8_t *predictor_accessed(const Predictor *predictor, const uint8_t *trial, size_t access) {
    ptrdiff_t offset =
        offset_of(predictor->instance, *predictor->addresses.starts[access], predictor->touches.items[access].size);
    return offset < 0 ? NULL : trial + offset;
}

bool predictor_is_open(const Predictor *predictor) {
    return predictor->open.count;
}

bool predictor_is_uninterpreted(const Predictor *predictor) {
    return predictor->is_uninterpreted;
}
