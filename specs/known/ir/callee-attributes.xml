<?xml version="1.0" encoding="UTF-8"?>
<!-- Attributes that are refused in a function, but not in its callees. The other lists decide all the rest. -->
<known what="the callee's attribute">
  <harmless names="fn_ret_thunk_extern hybrid_patchable naked noimplicitfloat safestack sanitize_memtag shadowcallstack
                   speculative_load_hardening"
            because="it only changes the callee's own code"/>
  <harmless names="branch-protection-pauth-lr fentry-call function-instrument
                   instrument-function-* no-realign-stack patchable-function* xray-* zero-call-used-regs"
            because="it only changes the callee's own code"/>
</known>
