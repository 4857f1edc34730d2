// The test edits the records of the intrinsics that the wrong ones use.
def HasParallel : Predicate<"!Subtarget->isThumb() && Subtarget->hasV7Ops()">;
class Parallel<string mnemonic, Intrinsic operation>
    : I<(outs GPR:$d), (ins GPR:$a, GPR:$b), mnemonic # "${p}\t$d, $a, $b", [(set GPR:$d, (operation i32:$a, i32:$b))]>,
      Requires<[HasParallel]> { let hasSideEffects = 1; }
def R_flags : Parallel<"uadd8", int_arm_uadd8>;
def W_flags_unchained : Parallel<"sadd8", int_arm_sadd8>;
def W_flags_read_only : Parallel<"ssub8", int_arm_ssub8>;
