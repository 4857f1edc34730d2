#include "ir/constrained.h"

#include "base/text.h"

// In the order of their numbers.
static const char *const ROUNDINGS[] = {"round.tonearest", "round.downward", "round.upward", "round.towardzero"};

static bool may_be_poison(const IrRun *run, const IrValue *operands) {
    bool found = ir_has_flag(run, "nnan") || ir_has_flag(run, "ninf") || ir_has_flag(run, "nsz");
    for (size_t i = 0; i < run->instruction->operands.count; i++)
        found |= !term_is_zero(operands[i].poison);
    return found;
}

void constrained_follow(IrRun *run, const IrValue *operands) {
    Host *host = &run->host;
    FloatEnvironment *environment = &host->environment;
    const char *name = run->instruction->operation ? run->instruction->operation->name : "a call";
    bool is_required = ir_has_flag(run, "fpexcept.strict");
    bool is_ignored = ir_has_flag(run, "fpexcept.ignore");
    if (!is_required && !is_ignored && !ir_has_flag(run, "fpexcept.maytrap")) {
        if (MAX(environment->last_use, environment->last_account) == host->trace.count &&
            !text_equal(name, "llvm.is.fpclass"))
            host_refuse(host, arena_format(run->terms->arena, "%s without constraints under strictfp", name));
        return;
    }
    environment->last_use = host->trace.count;
    host_check_exceptions(host, name);
    for (size_t i = environment->raised.count; is_required && i-- > 0;) {
        if (environment->raised.items[i].step + 1 != host->trace.count)
            break;
        VECTOR_PUSH(run->terms->arena, &run->must_raise, environment->raised.items[i]);
    }
    for (unsigned mode = 0; mode < COUNT_OF(ROUNDINGS); mode++) {
        if (!ir_has_flag(run, ROUNDINGS[mode]))
            continue;
        environment->needs_rounding = true;
        ir_undefined_if(run, term_truth(run->terms, mode != environment->rounding), "the rounding mode is another");
    }
    if (is_ignored)
        run->doubt = "fpexcept.ignore might allow it";
    else if (may_be_poison(run, operands))
        run->doubt = "poison or a flag of a constrained operation might allow it";
}
