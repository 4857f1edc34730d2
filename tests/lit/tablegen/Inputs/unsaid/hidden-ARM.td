// A later `sel` reads the GE flags, which no record can mention.
def Zero : I<(outs GPR:$d), (ins), "mov${p}\t$d, #0">;
def Raise : I<(outs GPR:$d), (ins GPR:$a), "lsl${p}\t$d, $a, #16">;
let Predicates = [HasV7] in {
  class Parallel<string mnemonic> : I<(outs GPR:$d), (ins GPR:$a, GPR:$b), mnemonic # "${p}\t$d, $a, $b"> {
    let hasSideEffects = 1;
    let mayLoad = 1;
    let mayStore = 1;
  }
  def R_signed : Parallel<"sadd8">;
  def W_unsigned : Parallel<"uadd8">;
  foreach sum = [R_signed, W_unsigned] in
  def : Pat<(int_arm_sadd8 GPR:$a, GPR:$b), (sum $a, $b)>;

  def W_dropped : Parallel<"add">;
  def : Pat<(int_arm_uadd8 GPR:$a, 0), (W_dropped $a, (Zero))>;

  def W_clobbered : Parallel<"uadd16">;
  def : Pat<(add GPR:$a, (shl GPR:$b, (i32 16))), (W_clobbered $a, (Raise $b))>;
}

// Before ARMv6, a product and its first factor must be in different registers.
def NoV6 : Predicate<"!Subtarget->hasV6Ops()">;
class Product<Predicate version, string constraints>
    : I<(outs GPR:$d), (ins GPR:$a, GPR:$b), "mul${p}\t$d, $a, $b", [(set GPR:$d, (mul GPR:$a, GPR:$b))]>,
      Requires<[version]> {
  let Constraints = constraints;
}
def R_late : Product<HasV7, "">;
def R_early : Product<NoV6, "@earlyclobber $d">;
def W_early : Product<NoV6, "">;
