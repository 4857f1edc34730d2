#include "targets/guard.h"

#include "base/text.h"
#include "targets/port.h"

// Whether the module has the flag, with another value than that.
static bool sets_other(const Function *function, const char *flag, const char *usual) {
    VECTOR_EACH (each, &function->ir->module_flags)
        if (text_starts_with(*each, flag) && !text_equal(*each + strlen(flag), usual))
            return true;
    return false;
}

// Of the thread's control block, on x86-64.
static bool is_in_slot(const Function *function) {
    static const char *const SYSTEMS[] = {"-linux", "-kfreebsd", "-hurd", "-musl", "-android", "-fuchsia"};
    for (size_t i = 0; i < COUNT_OF(SYSTEMS); i++)
        if (strstr(function->triple, SYSTEMS[i]))
            return !sets_other(function, "stack-protector-guard=", "tls");
    return false;
}

bool guard_is_in_usual_slot(const Function *function) {
    return is_in_slot(function) && !strstr(function->triple, "-fuchsia") &&
           !sets_other(function, "stack-protector-guard-reg=", "fs") &&
           !sets_other(function, "stack-protector-guard-offset=", "40") &&
           !sets_other(function, "stack-protector-guard-symbol=", "");
}

bool guard_is_global(const Function *function) {
    if (strstr(function->triple, "-openbsd"))
        return false;
    if (port_of(function->platform->target)->convention->has_guard_slot)
        return !is_in_slot(function);
    return !sets_other(function, "stack-protector-guard=", "global");
}
