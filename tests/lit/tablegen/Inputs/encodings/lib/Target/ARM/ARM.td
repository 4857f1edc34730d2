// Text that the assembler takes, but that the record's own encoding or its subtargets lack.
// Each R_ is right and each W_ wrong.
include "llvm/Target/Target.td"

let Namespace = "ARM" in {
  foreach i = [0, 1, 2, 8] in
  def R#i : Register<"r"#i>;
  def SP : Register<"sp">;
  foreach i = 0...2 in
  def Q#i : Register<"q"#i>;
  foreach i = 0...1 in
  def S#i : Register<"s"#i>;
}

def GPR : RegisterClass<"ARM", [i32], 32, (add R0, R1, R2, R8, SP)>;
def rGPR : RegisterClass<"ARM", [i32], 32, (add R0, R1, R2, R8)>;
def tGPR : RegisterClass<"ARM", [i32], 32, (add R0, R1, R2)>;
def SPR : RegisterClass<"ARM", [f32], 32, (add S0, S1)>;
def MQPR : RegisterClass<"ARM", [v4i32], 128, (add Q0, Q1, Q2)>;

def IsARM : Predicate<"!Subtarget->isThumb()">;
def IsThumb1 : Predicate<"Subtarget->isThumb1Only()">;
def IsThumb2 : Predicate<"Subtarget->isThumb2()">;
def HasMVE : Predicate<"Subtarget->hasMVEIntegerOps()">;
def HasCDE : Predicate<"Subtarget->hasCDEOps()">;
def HasMainline : Predicate<"Subtarget->hasV8_1MMainlineOps()">;
def HasVFP2 : Predicate<"Subtarget->hasVFP2Base()">;
def IsLE : Predicate<"MF->getDataLayout().isLittleEndian()">;

class I<string space, dag outputs, dag inputs, string text, list<dag> pattern, list<Predicate> needs> : Instruction {
  let Namespace = "ARM";
  let DecoderNamespace = space;
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
  let Pattern = pattern;
  let Predicates = needs;
  let hasSideEffects = 0;
}
class Encoded { field bits<32> Inst; }

// Thumb-1 has no wide encodings, and a pseudo-instruction belongs to one mode.
class Wide<Predicate needs> : I<"Thumb2", (outs rGPR:$d), (ins rGPR:$a, rGPR:$b), "eor\t$d, $a, $b",
                                [(set rGPR:$d, (xor i32:$a, i32:$b))], [needs]>, Encoded;
def R_wide : Wide<IsThumb2>;
def W_wide : Wide<IsThumb1>;
def t2MOVi32imm : I<"", (outs rGPR:$d), (ins i32imm:$n), "", [(set rGPR:$d, imm:$n)], [IsARM]>;
def MOVi32imm : I<"", (outs rGPR:$d), (ins i32imm:$n), "", [], []>;
def : Pat<(i32 imm:$n), (MOVi32imm imm:$n)>, Requires<[IsThumb2]>;

// Before ARMv6T2, only some constants can be made in two steps.
def two_steps : ImmLeaf<i32, [{ return Imm == 0x120034; }]>;
def three_steps : ImmLeaf<i32, [{ return Imm == 0x123456; }]>;
def : Pat<(i32 two_steps:$n), (MOVi32imm imm:$n)>, Requires<[IsARM]>;
def : Pat<(i32 three_steps:$n), (MOVi32imm imm:$n)>, Requires<[IsARM]>;

def coprocessor : Operand<i32> { let PrintMethod = "printPImmediate"; }
class Custom<Predicate needs> : I<"Thumb2CDE", (outs rGPR:$d), (ins coprocessor:$p, i32imm:$n), "cx1\t$p, $d, $n",
                                  [(set rGPR:$d, (int_arm_cde_cx1 timm:$p, timm:$n))], [needs]>, Encoded {
  bits<3> p;
  bits<13> n;
  let Inst{2-0} = p;
  let Inst{15-3} = n;
}
def R_custom : Custom<HasCDE>;
def W_custom : Custom<IsThumb2>;

class Choice<Predicate needs> : I<"Thumb2", (outs rGPR:$d), (ins rGPR:$a), "csel\t$d, $a, $a, eq",
                                  [(set rGPR:$d, (freeze i32:$a))], [needs]>;
def R_choice : Choice<HasMainline>;
def W_choice : Choice<IsThumb2>;

// One printer serves both the encoding with a constant and that with a register, which bit 25 tells apart.
class Step<string selector> : Operand<i32>, ComplexPattern<i32, 2, "SelectAddrMode2Offset" # selector> {
  let PrintMethod = "printAddrMode2OffsetOperand";
  let EncoderMethod = "getAddrMode2OffsetOpValue";
  let MIOperandInfo = (ops rGPR, i32imm);
}
def constant : Step<"Imm">;
def index : Step<"Reg">;
class Store<Operand kind, bit has_index> :
    I<"ARM", (outs rGPR:$next), (ins rGPR:$a, rGPR:$at, kind:$step), "str\t$a, [$at], $step",
      [(set rGPR:$next, (post_store i32:$a, i32:$at, kind:$step))], [IsARM]>, Encoded {
  let Constraints = "$at = $next,@earlyclobber $next";
  bits<14> step;
  let Inst{25} = has_index;
  let Inst{23} = step{12};
  let Inst{11-0} = step{11-0};
  let Inst{4} = !if(has_index, 0, step{4});
}
def R_constant : Store<constant, 0>;
def W_constant : Store<constant, 1>;
def R_index : Store<index, 1>;
def W_index : Store<index, 0>;

// VFP can move sp in ARM mode, but not in Thumb.
class Move<list<Predicate> needs> : I<"VFP", (outs SPR:$d), (ins GPR:$a), "vmov\t$d, $a",
                                      [(set SPR:$d, (f32 (bitconvert i32:$a)))], needs>, Encoded;
def R_move : Move<[HasVFP2, IsARM]>;
def W_move : Move<[HasVFP2]>;

// MVE takes sp only as a base, and a load that widens takes only a low one.
class Splat<RegisterClass registers> : I<"MVE", (outs MQPR:$d), (ins MQPR:$a, registers:$b), "vadd.i32\t$d, $a, $b",
    [(set MQPR:$d, (add v4i32:$a, (splat_vector i32:$b)))], [HasMVE]>;
def R_splat : Splat<rGPR>;
def W_splat : Splat<GPR>;
class Load<string name, PatFrag node, RegisterClass base> : I<"MVE", (outs MQPR:$d), (ins base:$at),
    name # "\t$d, [$at, #0]", [(set MQPR:$d, (v4i32 (node i32:$at)))], [HasMVE, IsLE]>;
def R_bytes : Load<"vldrb.u8", load, GPR>;
def R_widening : Load<"vldrb.u32", zextloadvi8, tGPR>;
def W_widening : Load<"vldrb.u32", zextloadvi8, rGPR>;

def Instructions : InstrInfo;
def ARM : Target { let InstructionSet = Instructions; }
