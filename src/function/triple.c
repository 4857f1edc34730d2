#include "function/triple.h"

#include "base/files.h"
#include "base/known.h"
#include "targets/port.h"

#include <stdlib.h>

static const char LIST[] = "triples";

// LLVM tells a vendor, a system and an environment apart by their places. People leave some out, so here any part may
// be of any kind.
static const char *refused_part(Arena *arena, const char *triple) {
    StringList parts = text_split(arena, triple, "-");
    const char *refusal = NULL;
    for (size_t i = 1; i < parts.count && !refusal; i++)
        refusal = known_refusal(arena, LIST, parts.items[i]);
    return refusal;
}

// Every module asks for its target, so each description is read once in a process.
static const Target *described_target(const Port *port) {
    static Arena *arena;
    static Map targets;
    const Target *target = map_get(&targets, port);
    if (target)
        return target;
    arena = arena ? arena : arena_create();
    SourceList description = files_embedded(arena, arena_format(arena, "specs/%s.xml", port->name));
    target = target_parse(arena, description.items[0], &(Diagnostics){.arena = arena});
    map_put(arena, &targets, port, (void *)target);
    return target;
}

static const Target *architecture_target(Arena *arena, const char *triple) {
    const Port *port = port_of_triple(triple);
    if (!port)
        return NULL;
    const Target *usual = described_target(port);
    const TripleArchitecture *architecture = usual ? target_architecture(arena, usual, triple) : NULL;
    if (!architecture)
        return NULL;
    Target *target = arena_copy(arena, usual, sizeof *usual);
    target->usual = usual;
    target->triple = triple;
    target->layout.big_endian = architecture->big_endian;
    return target;
}

static const char *refusal_of(Arena *arena, const char *triple) {
    const Port *port = port_of_triple(triple);
    const char *own = port && port->refuse_triple ? port->refuse_triple(triple) : NULL;
    return own ? own : refused_part(arena, triple);
}

const Target *triple_target(Arena *arena, const char *triple) {
    return refusal_of(arena, triple) ? NULL : architecture_target(arena, triple);
}

const char *triple_refusal(Arena *arena, const char *triple) {
    const char *cause = architecture_target(arena, triple) ? refusal_of(arena, triple) : NULL;
    return arena_format(arena, "the target %s is not modelled%s%s", triple, cause ? ": " : "", cause ? cause : "");
}

const char *triple_float_abi(const char *triple) {
    const Port *port = port_of_triple(triple);
    return port && port->float_abi ? port->float_abi(triple) : "hard";
}

bool triple_emulates_tls(const char *triple) {
    enum {
        FIRST_ANDROID_WITH_TLS = 29
    };
    const char *android = strstr(triple, "-android");
    if (android)
        return strtoul(android + strcspn(android, "0123456789"), NULL, 10) < FIRST_ANDROID_WITH_TLS;
    return strstr(triple, "-openbsd") || strstr(triple, "-ohos") || strstr(triple, "-liteos");
}

const char *triple_architecture_of_march(const char *march) {
    const Port *port = port_of_triple(march);
    return port && port->march && text_equal(march, port->march) ? port->marched : march;
}

bool triple_has_architecture(Arena *arena, const char *triple, const char *march) {
    const Port *port = port_of_triple(triple);
    return text_equal(arena_string(arena, triple, strcspn(triple, "-")),
                      port && port->march && text_equal(march, port->march) ? port->marched : march);
}

static const char *other_in_line(Arena *arena, const Target *assumed, const char *line) {
    StringList words = text_split(arena, line, " \t\r=\"'\\");
    for (size_t i = 0; i + 1 < words.count; i++) {
        const char *flag = words.items[i] + strspn(words.items[i], "-");
        const char *value = words.items[i + 1];
        if (flag == words.items[i])
            continue;
        if (text_equal(flag, "march") && !triple_has_architecture(arena, assumed->triple, value))
            return value;
        if (!text_equal(flag, "mtriple") && !text_equal(flag, "triple") && !text_equal(flag, "target"))
            continue;
        const Target *named = triple_target(arena, value);
        if (!named || !text_equal(named->name, assumed->name))
            return value;
    }
    return NULL;
}

const char *triple_other_in_run_lines(Arena *arena, const char *triple, const char *text) {
    const Target *assumed = architecture_target(arena, triple);
    Text commands = {.arena = arena}; // A backslash may part a flag from its value.
    for (const char *run = strstr(text, "RUN:"); run; run = strstr(run, "RUN:")) {
        run += strlen("RUN:");
        text_append_span(&commands, run, strcspn(run, "\n"));
        text_append(&commands, " ");
        run += strcspn(run, "\n");
    }
    return assumed ? other_in_line(arena, assumed, text_string(&commands)) : NULL;
}
