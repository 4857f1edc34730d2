#include "sem/host.h"

#include "sem/builtins.h"

// memory(address, width), with the path condition where it was named. Reading it anywhere is one access.
typedef struct {
    Location location;
    Term *address;
    Term *enabled;
    Term *guard;
    Term *loaded;
    unsigned element_size;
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
    if (interpreter->host->memory.reached)
        condition = term_and(interpreter->terms, interpreter->host->memory.reached, condition);
    if (!term_is_zero(condition))
        VECTOR_PUSH(interpreter->arena, failures, (Failure){condition, message, interpreter->host->trace.count - 1});
}

void host_begin_step(Host *host, const char *text, Position position) {
    Step step = {
        .text = text, .position = position, .reached = host->memory.reached, .epoch = host->memory.state.epoch};
    VECTOR_PUSH(host->memory.terms->arena, &host->trace, step);
}

const Step *host_step_of(const Host *host, const Failure *failure) {
    return &host->trace.items[failure->step < host->trace.count ? failure->step : 0];
}

void host_refuse(Host *host, const char *what) {
    if (!host->memory.unsupported)
        host->memory.unsupported = arena_format(host->memory.terms->arena, "%s is not modelled", what);
}

bool host_must_stop(Host *host) {
    if (!host->memory.unsupported && terms_are_spent(host->memory.terms))
        host->memory.unsupported = OUT_OF_TIME;
    return host->memory.unsupported;
}

void host_check_denormal_mode(Host *host, const char *name) {
    DenormalMode mode = host->denormals;
    bool was_ignored = (mode.flushes_inputs || mode.flushes_results) && host->last_mode_step != host->last_float_step;
    bool has_computed = host->last_float_step && host->last_float_step == host->trace.count;
    bool has_asked = host->last_mode_step && host->last_mode_step == host->trace.count;
    if (mode.is_other ? has_computed || has_asked : has_computed && was_ignored)
        host_refuse(host, arena_format(host->memory.terms->arena, "%s under this denormal-fp-math", name));
}

void host_check_exceptions(Host *host, const char *name) {
    const FloatEnvironment *environment = &host->environment;
    size_t step = host->trace.count;
    if (environment->is_strict && environment->last_use == step && environment->last_account != step)
        host_refuse(host, arena_format(host->memory.terms->arena, "%s under strictfp", name));
}

static const DenormalMode *ask_mode(Interpreter *interpreter) {
    Host *host = any_host(interpreter);
    host->last_mode_step = host->trace.count;
    if (host->shortcuts) // Every way through the definition is to be checked, and a vendor's side has one mode.
        host_refuse(host, "a dependence on the mode for subnormal numbers");
    return &host->denormals;
}

static Value call_flushes_inputs(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)arguments;
    (void)count;
    return value_boolean(ask_mode(interpreter)->flushes_inputs);
}

static Value call_flushes_results(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)arguments;
    (void)count;
    return value_boolean(ask_mode(interpreter)->flushes_results);
}

static Value call_big_endian(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)arguments;
    (void)count;
    return value_boolean(any_host(interpreter)->memory.big_endian);
}

// not_modelled(condition, what)
static Value call_not_modelled(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Host *host = any_host(interpreter);
    if (!term_is_zero(
            term_and(interpreter->terms, interpreter_guard(interpreter), value_to_truth(interpreter, arguments[0]))))
        host_refuse(host, value_to_string(interpreter, arguments[1]));
    return (Value){0};
}

static Access access_to(const Host *host, const MemoryLocation *place, Term *guard) {
    unsigned size = place->location.width / 8;
    return (Access){.address = place->address,
                    .size = size,
                    .lane_size = place->element_size,
                    .guard = guard,
                    .step = host->trace.count - 1};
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

// memory(address, width, enabled?, element_width?)
static Value call_memory(Interpreter *interpreter, const Value *arguments, size_t count) {
    Host *host = host_of(interpreter, HOST_MACHINE);
    unsigned width = value_to_width(interpreter, arguments[1]);
    if (width % 8)
        interpreter_fail(interpreter, "memory is accessed in whole bytes, but this is %u bits", width);
    MemoryLocation *place = ARENA_NEW(interpreter->arena, MemoryLocation);
    place->location = (Location){.width = width, .read = read_memory, .write = write_memory};
    place->address = value_to_sized_bits(interpreter, arguments[0], host->memory.address_width);
    place->enabled = value_to_truth(interpreter, count > 2 ? arguments[2] : value_boolean(true));
    place->element_size = count > 3 ? value_to_width(interpreter, arguments[3]) / 8 : 0;
    place->guard = term_and(interpreter->terms, interpreter_guard(interpreter), place->enabled);
    memory_name(&host->memory, access_to(host, place, place->guard));
    return value_location(&place->location);
}

const Builtin MEMORY_BUILTINS[] = {
    {"memory", 2, 4, call_memory},
    {"flushes_inputs", 0, 0, call_flushes_inputs},
    {"flushes_results", 0, 0, call_flushes_results},
    {"big_endian", 0, 0, call_big_endian},
    {"not_modelled", 2, 2, call_not_modelled},
    {0},
};

static bool is_same_call(ShortcutCall a, ShortcutCall b) {
    return a.site.source == b.site.source && a.site.offset == b.site.offset && a.argument == b.argument;
}

bool host_takes_shortcut(const Interpreter *interpreter, const Term *argument) {
    Shortcuts *shortcuts = interpreter->host ? interpreter->host->shortcuts : NULL;
    if (!shortcuts)
        return false;
    ShortcutCall call = {interpreter->position, argument};
    size_t index = 0;
    while (index < shortcuts->calls.count && !is_same_call(shortcuts->calls.items[index], call))
        index++;
    if (index == shortcuts->calls.count)
        VECTOR_PUSH(shortcuts->arena, &shortcuts->calls, call);
    shortcuts->most_calls = MAX(shortcuts->most_calls, shortcuts->calls.count);
    return index < WORD_BITS && shortcuts->taken >> index & 1;
}
