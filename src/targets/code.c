#include "targets/code.h"

const char *fetch_replace(Fetch *fetch, const char *text, const char *old, const char *replacement) {
    const char *found = strstr(text, old);
    return found ? arena_format(fetch->arena, "%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old))
                 : NULL;
}

static bool is_followed_by(const Fetch *fetch, unsigned index, uint32_t word) {
    uint64_t offset = fetch->offset + fetch->size + index * sizeof word;
    size_t relocations = 0;
    object_relocations(fetch->section, offset, offset + sizeof word, &relocations);
    return offset + sizeof word <= fetch->end && !relocations &&
           object_number(fetch->section->bytes + offset, sizeof word, false) == word;
}

void fetch_check_hardening(Fetch *fetch, bool is_call, Barriers barriers) {
    const Function *function = fetch->function;
    const char *text = fetch->instructions.items[0];
    if (is_call && function->hardens_calls)
        fetch->defect = arena_format(fetch->arena, "`%s` is an indirect call, which harden-sls-blr forbids", text);
    if (is_call || !function->hardens_jumps ||
        (is_followed_by(fetch, 0, barriers.dsb) && is_followed_by(fetch, 1, barriers.isb)))
        return;
    if (!is_followed_by(fetch, 0, barriers.sb))
        fetch->defect = arena_format(fetch->arena, "no barrier follows `%s`, as harden-sls-retbr needs", text);
    else if (!function->has_speculation_barrier)
        fetch->unsupported = "the barrier sb without +sb among the features";
}

void fetch_refuse_relocation(Fetch *fetch, const Relocation *relocation) {
    fetch->unsupported = arena_format(fetch->arena, "the relocation of type %u", relocation->type);
}
