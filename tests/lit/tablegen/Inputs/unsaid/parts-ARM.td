// Pseudo-instructions that LLVM expands otherwise than the model does, or not at all, beside those that are right.
def IsARM : Predicate<"!Subtarget->isThumb()">;
def cc_out : OptionalDefOperand<OtherVT, (ops CCR), (ops (i32 zero_reg))> {
  let PrintMethod = "printSBitModifierOperand";
}
let Predicates = [IsARM, HasV7, HasNEON] in {
  let isPseudo = 1, Defs = [CPSR] in {
    def ADDSrr : I<(outs GPR:$d), (ins GPR:$a, GPR:$b), "", [(set GPR:$d, (add GPR:$a, GPR:$b))]>;
    let hasPostISelHook = 1 in
    def SUBSrr : I<(outs GPR:$d), (ins GPR:$a, GPR:$b), "", [(set GPR:$d, (sub GPR:$a, GPR:$b))]>;
  }

  def MUL : I<(outs GPR:$d), (ins), "">;
  def MLA : I<(outs GPR:$d), (ins), "">;
  let isPseudo = 1, InOperandList = (ins GPR:$Rn, GPR:$Rm, pred:$p, cc_out:$s) in
  def MULv5 : I<(outs GPR:$Rd), (ins), "", [(set GPR:$Rd, (mul GPR:$Rn, GPR:$Rm))]>,
              PseudoInstExpansion<(MUL GPR:$Rd, GPR:$Rn, GPR:$Rm, pred:$p, cc_out:$s)>;
  let isPseudo = 1, InOperandList = (ins GPR:$Rn, GPR:$Rm, GPR:$Ra, pred:$p, cc_out:$s) in
  def MLAv5 : I<(outs GPR:$Rd), (ins), "", [(set GPR:$Rd, (add (mul GPR:$Rn, GPR:$Rm), GPR:$Ra))]>,
              PseudoInstExpansion<(MLA GPR:$Rd, GPR:$Rn, GPR:$Ra, GPR:$Rm, pred:$p, cc_out:$s)>;
}
