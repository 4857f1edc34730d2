<?xml version="1.0" encoding="UTF-8"?>
<!-- The kinds of metadata that are attached to an instruction, a function, or a global that the function names. -->
<known what="the metadata">
  <modelled names="align nonnull noundef range"/>
  <!-- It lets a store be weakly ordered. -->
  <modelled names="nontemporal"/>
  <!-- A mismatch in floating point is `unknown`. -->
  <modelled names="fpmath"/>
  <!-- No proof uses these, and a counterexample must stand without any aliasing. -->
  <modelled names="alias.scope invariant.group invariant.load noalias tbaa tbaa.struct"/>
  <!-- No proof uses these, and a counterexample is `unknown`. -->
  <modelled names="dereferenceable dereferenceable_or_null"/>

  <harmless names="DIAssignID annotation dbg heapallocsite pcsections srcloc"
            because="it only describes the code, for debuggers, diagnostics and other tools"/>
  <harmless names="PGOFuncName callsite irr_loop memprof prof section_prefix unpredictable"
            because="it is a hint about speed"/>
  <harmless names="llvm.access.group llvm.loop llvm.mem.parallel_loop_access"
            because="it speaks of a loop's iterations, and only the loop optimisers act on it"/>
  <harmless names="alloc_token callback callee_type callees captures mmra nofree type vcall_visibility"
            because="it is a promise or a note about calls, callers or other threads, which no proof uses"/>
  <harmless names="nosanitize" because="it steers a pass whose work is already in the IR"/>
  <harmless names="associated implicit.ref" because="it only tells the linker what to keep"/>

  <refused names="noalias.addrspace"/>
  <refused names="absolute_symbol exclude" because="it changes where the global is"/>
  <refused names="func_sanitize kcfi_type" because="callers read data that lies before the code"/>
  <refused names="make.implicit" because="the code may fault in place of a branch"/>
  <refused names="llvm.preserve.access.index" because="a loader may change the offset"/>
  <refused names="coro.outside.frame" because="it belongs to a coroutine"/>
</known>
