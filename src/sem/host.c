#include "sem/host.h"

#include "sem/builtins.h"

// memory(address, width), with the path condition where it was named. Reading it anywhere is one access.
typedef struct {
    Location location;
    Term *address;
    Term *enabled;
    Term *guard;
    Term *loaded;
} MemoryLocation;

static Host *any_host(Interpreter *interpreter) {
    if (!interpreter->host)
        interpreter_fail(interpreter, "this can only be used in the body of a definition");
    return interpreter->host;
}

Host *host_of(Interpreter *interpreter, HostKind kind) {
    static const char *const PLACES[] = {"an 'ir' definition", "an instruction", "a function that `tablegen` calls"};
    if (any_host(interpreter)->kind != kind)
        interpreter_fail(interpreter, "this can only be used in %s", PLACES[kind]);
    return interpreter->host;
}

void host_record(Interpreter *interpreter, FailureList *failures, Term *condition, const char *message) {
    condition = term_and(interpreter->terms, interpreter_guard(interpreter), condition);
    if (!term_is_zero(condition))
        VECTOR_PUSH(interpreter->arena, failures, (Failure){condition, message, interpreter->host->trace.count - 1});
}

static Access access_to(const Host *host, const MemoryLocation *place, Term *guard) {
    unsigned size = place->location.width / 8;
    return (Access){.address = place->address, .size = size, .guard = guard, .step = host->trace.count - 1};
}

static Term *read_memory(Interpreter *interpreter, Location *location) {
    MemoryLocation *place = (MemoryLocation *)location;
    Host *host = host_of(interpreter, HOST_MACHINE);
    if (!place->loaded) {
        Term *bytes = memory_load(&host->memory, access_to(host, place, place->guard)).bytes;
        place->loaded = memory_order(&host->memory, bytes);
    }
    return place->loaded;
}

static void write_memory(Interpreter *interpreter, Location *location, Term *bits) {
    const MemoryLocation *place = (MemoryLocation *)location;
    Host *host = host_of(interpreter, HOST_MACHINE);
    Access store = access_to(host, place, term_and(interpreter->terms, interpreter_guard(interpreter), place->enabled));
    store.contents.bytes = memory_order(&host->memory, bits);
    memory_store(&host->memory, store);
}

// memory(address, width, enabled?)
static Value call_memory(Interpreter *interpreter, const Value *arguments, size_t count) {
    Host *host = host_of(interpreter, HOST_MACHINE);
    unsigned width = value_to_width(interpreter, arguments[1]);
    if (width % 8)
        interpreter_fail(interpreter, "memory is accessed in whole bytes, but this is %u bits", width);
    MemoryLocation *place = ARENA_NEW(interpreter->arena, MemoryLocation);
    place->location = (Location){.width = width, .read = read_memory, .write = write_memory};
    place->address = value_to_sized_bits(interpreter, arguments[0], host->memory.address_width);
    place->enabled = value_to_truth(interpreter, count > 2 ? arguments[2] : value_boolean(true));
    place->guard = term_and(interpreter->terms, interpreter_guard(interpreter), place->enabled);
    memory_name(&host->memory, access_to(host, place, place->guard));
    return value_location(&place->location);
}

const Builtin MEMORY_BUILTINS[] = {
    {"memory", 2, 3, call_memory},
    {0},
};
