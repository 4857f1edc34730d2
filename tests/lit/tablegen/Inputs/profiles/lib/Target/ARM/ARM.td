// Thumb-1, the M profile's extensions, and nodes that only some subtargets have. Each R_ is right and each W_ wrong.
include "llvm/Target/Target.td"

let Namespace = "ARM" in {
  def qsub_0 : SubRegIndex<128>;
  def qsub_1 : SubRegIndex<128, 128>;
  foreach i = [0, 1, 2, 8] in
  def R#i : Register<"r"#i>;
  foreach i = 0...8 in
  def Q#i : Register<"q"#i>;
  def S0 : Register<"s0">;
  def S1 : Register<"s1">;
  def CPSR : Register<"cpsr">;
}

def GPR : RegisterClass<"ARM", [i32], 32, (add R0, R1, R2, R8)>;
def tGPR : RegisterClass<"ARM", [i32], 32, (add R0, R1, R2)>;
def CCR : RegisterClass<"ARM", [i32], 32, (add CPSR)>;
def SPR : RegisterClass<"ARM", [f32], 32, (add S0, S1)>;
def QPR : RegisterClass<"ARM", [v4i32, v4f32], 128, (sequence "Q%u", 0, 8)>;
def MQPR : RegisterClass<"ARM", [v4i32, v4f32], 128, (trunc QPR, 8)>;
def Tuples2Q : RegisterTuples<[qsub_0, qsub_1], [(shl QPR, 0), (shl QPR, 1)]>;
def QQPR : RegisterClass<"ARM", [v4i64], 256, (add Tuples2Q)>;
def MQQPR : RegisterClass<"ARM", [v4i64], 256, (trunc QQPR, 7)>;

def IsThumb1 : Predicate<"Subtarget->isThumb1Only()">;
def HasMVE : Predicate<"Subtarget->hasMVEIntegerOps()">;
def HasCDE : Predicate<"Subtarget->hasCDEOps()">;
def HasVFP4 : Predicate<"Subtarget->hasVFP4Base()">;
def MayFuse : Predicate<"TM.Options.AllowFPOpFusion == FPOpFusion::Fast">;

class I<dag outputs, dag inputs, string text, list<dag> pattern, list<Predicate> needs = []> : Instruction {
  let Namespace = "ARM";
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
  let Pattern = pattern;
  let Predicates = needs;
  let hasSideEffects = 0;
}

// A narrow sum sets the flags, reaches eight registers, and has three bits for a constant.
class Flags<dag default> : OptionalDefOperand<OtherVT, (ops CCR), default> {
  let PrintMethod = "printSBitModifierOperand";
}
def declared : Flags<(ops (i32 CPSR))>;
def undeclared : Flags<(ops (i32 zero_reg))>;
def below8 : ImmLeaf<i32, [{ return isUInt<3>(Imm); }]>;
def below16 : ImmLeaf<i32, [{ return isUInt<4>(Imm); }]>;
def disjoint : ComplexPattern<i32, 1, "SelectAddLikeOr">;
class Sum<RegisterClass registers, Operand flags, dag source> :
    I<(outs registers:$d, flags:$s), (ins registers:$a, i32imm:$n), "add${s}\t$d, $a, $n", [(set registers:$d, source)],
      [IsThumb1]> {
  let DecoderNamespace = "ThumbSBit";
  bits<3> n;
  field bits<16> Inst;
  let Inst{8-6} = n;
}
def R_narrow : Sum<tGPR, declared, (add i32:$a, below8:$n)>;
def W_high : Sum<GPR, declared, (add i32:$a, below8:$n)>;
def W_flags : Sum<tGPR, undeclared, (add i32:$a, below8:$n)>;
def W_constant : Sum<tGPR, declared, (add i32:$a, below16:$n)>;
def W_overlapping : Sum<tGPR, declared, (or i32:$a, below8:$n)>;
def : Pat<(or disjoint:$a, below8:$n), (R_narrow $a, imm:$n)>, Requires<[IsThumb1]>;

class Address<string selector, string printer, RegisterClass base> :
    Operand<i32>, ComplexPattern<i32, 2, "SelectThumbAddrMode" # selector> {
  let PrintMethod = "printThumbAddrMode" # printer # "Operand";
  let MIOperandInfo = (ops base, i32imm);
}
def words : Address<"Imm5S4", "Imm5S4", tGPR>;
def halves : Address<"Imm5S2", "Imm5S2", tGPR>;
def t_addrmode_sp : Address<"SP", "SP", GPR>;
def no_slot : Address<"Imm5S4", "SP", tGPR>;
class Load<Operand address, RegisterClass registers = tGPR> :
    I<(outs registers:$d), (ins address:$at), "ldr\t$d, $at", [(set registers:$d, (load address:$at))], [IsThumb1]> {
  let DecoderNamespace = "Thumb";
}
def R_load : Load<words>;
def W_units : Load<halves>;
def R_slot : Load<t_addrmode_sp>;
def W_slot_high : Load<t_addrmode_sp, GPR>;
def W_no_slot : Load<no_slot>;

// Only MVE makes the halving sum legal, but NEON has the plain one too. An intrinsic can be called anywhere.
class Lanes<string name> : I<(outs MQPR:$d), (ins MQPR:$a, MQPR:$b), name # "\t$d, $a, $b", [], [HasMVE]>;
def R_legal : Lanes<"vhadd.s32">;
def W_legal : Lanes<"vadd.i32">;
def W_intrinsic : Lanes<"vhadd.s32">;
def : Pat<(avgfloors v4i32:$a, v4i32:$b), (R_legal $a, $b)>;
def : Pat<(add v4i32:$a, v4i32:$b), (W_legal $a, $b)>;
def : Pat<(v4i32 (int_arm_mve_vhadd v4i32:$a, v4i32:$b, 0)), (W_intrinsic $a, $b)>;

// With MVE, an fneg is legal only if there is floating point. But NEON has it too.
def R_given : I<(outs MQPR:$d), (ins MQPR:$a), "vneg.f32\t$d, $a", [(set MQPR:$d, (fneg v4f32:$a))], [HasMVE]>;
def W_given : I<(outs MQPR:$d), (ins MQPR:$a), "vneg.f32\t$d, $a", [], [HasMVE]>;
def : Pat<(fneg v4f32:$a), (W_given $a)>;

let Constraints = "$c = $d" in
class Fused<string name, list<Predicate> needs> :
    I<(outs SPR:$d), (ins SPR:$c, SPR:$a, SPR:$b), name # ".f32\t$d, $a, $b",
      [(set SPR:$d, (fsub f32:$c, (fmul f32:$a, f32:$b)))], needs>;
def R_fused : Fused<"vfms", [HasVFP4, MayFuse]>;
def W_fused_sign : Fused<"vfma", [HasVFP4, MayFuse]>;
def W_unasked : Fused<"vfms", [HasVFP4]>;

def coprocessor : Operand<i32> { let PrintMethod = "printPImmediate"; }
class Custom<string operands> :
    I<(outs GPR:$d), (ins coprocessor:$p, GPR:$a, GPR:$b, i32imm:$n), "cx3\t$p, $d, " # operands # ", $n",
      [(set GPR:$d, (int_arm_cde_cx3 timm:$p, i32:$a, i32:$b, timm:$n))], [HasCDE]>;
def R_custom : Custom<"$a, $b">;
def W_custom : Custom<"$b, $a">;

def two : RegisterOperand<MQQPR, "printMVEVectorList<2>">;
multiclass Interleaving<string name> {
  let mayStore = 1 in
  def "" : I<(outs), (ins two:$list, GPR:$at), name # "\t$list, [$at]", [], [HasMVE]>;
  def : Pat<(int_arm_mve_vst2q i32:$at, v4i32:$a, v4i32:$b, 1),
            (!cast<Instruction>(NAME) (REG_SEQUENCE MQQPR, $a, qsub_0, $b, qsub_1), $at)>, Requires<[HasMVE]>;
}
defm R_stage : Interleaving<"vst21.32">;
defm W_stage : Interleaving<"vst20.32">;
defm W_lanes : Interleaving<"vst21.16">;

def Instructions : InstrInfo;
def ARM : Target { let InstructionSet = Instructions; }
