<?xml version="1.0" encoding="UTF-8"?>
<!-- The attributes that are keywords, wherever they stand: on a function, a call, a parameter or a result. -->
<known what="the attribute">
  <!-- Values. -->
  <modelled names="align dereferenceable dereferenceable_or_null nofpclass nonnull noundef range"/>
  <!-- Floating point. -->
  <modelled names="denormal_fpenv strictfp"/>
  <!-- The calling convention and the stack. -->
  <modelled names="alignstack byval inreg noredzone signext sret zeroext"/>
  <!-- Memory. -->
  <modelled names="noalias null_pointer_is_valid writable"/>
  <!-- Promises that no proof uses. Where the function may break one, a counterexample is `unknown`. -->
  <modelled names="captures dead_on_return initializes memory nocapture noreturn readnone readonly returned writeonly"/>

  <harmless names="alwaysinline cold hot inlinehint minsize noduplicate noinline nomerge optdebug optforfuzzing optnone
                   optsize"
            because="it only steers the optimiser"/>
  <harmless names="builtin convergent mustprogress nocallback nofree norecurse nosync willreturn"
            because="it is a promise that no proof uses: the code must make each call, and end only if the IR does"/>
  <harmless names="nonlazybind" because="a call reaches the same function through a stub as through its table entry"/>
  <modelled names="nounwind"/>
  <harmless names="dead_on_unwind uwtable" because="it speaks of unwinding, whose tables are not checked"/>
  <harmless names="allocalign allockind allocptr allocsize nocreateundeforpoison nodivergencesource speculatable"
            because="it tells callers what they may do, and no proof uses it"/>
  <!-- A call that has it is refused. It changes nothing in the body. -->
  <modelled names="returns_twice"/>
  <harmless names="elementtype immarg" because="it is part of an intrinsic's signature, which LLVM's verifier checks"/>
  <harmless names="noext" because="the conventions that are modelled do not read it"/>
  <harmless names="vscale_range" because="scalable vectors are refused"/>
  <harmless names="jumptable" because="it only asks for an entry in a table elsewhere"/>
  <harmless names="disable_sanitizer_instrumentation noprofile nosanitize_bounds nosanitize_coverage skipprofile
                   sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_numerical_stability
                   sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type"
            because="it steers a pass whose work is already in the IR"/>
  <modelled names="nobuiltin nocf_check"/>
  <harmless names="ssp sspreq sspstrong"
            because="hardening does not change a defined run, and what it adds is checked like any other code"/>

  <refused names="byref inalloca nest preallocated swiftasync swifterror swiftself"/>
  <refused names="naked"/>
  <refused names="noimplicitfloat" because="it limits which registers the code may use"/>
  <refused names="safestack sanitize_memtag shadowcallstack speculative_load_hardening"
           because="it changes how the stack is used"/>
  <refused names="fn_ret_thunk_extern" because="it changes how the code returns"/>
  <refused names="hybrid_patchable" because="the code must be patchable"/>
  <refused names="coro_elide_safe coro_only_destroy_when_complete presplitcoroutine" because="it belongs to a coroutine"/>
</known>
