// A small backend with the names and the operands of LLVM's AArch64, for the tests.
include "llvm/Target/Target.td"

let Namespace = "AArch64" in {
  foreach i = 0...1 in {
    def W#i : Register<"w"#i>;
    def X#i : Register<"x"#i>;
    def D#i : Register<"d"#i>;
    def Q#i : Register<"q"#i>;
  }
  def NZCV : Register<"nzcv">;
}

def GPR32 : RegisterClass<"AArch64", [i32], 32, (add W0, W1)>;
def GPR64 : RegisterClass<"AArch64", [i64], 64, (add X0, X1)>;
def FPR64 : RegisterClass<"AArch64", [v4i16, v8i8, f64], 64, (add D0, D1)>;
def FPR128 : RegisterClass<"AArch64", [v8i16, v4i32, nxv4i32], 128, (add Q0, Q1)>;
def CCR : RegisterClass<"AArch64", [i32], 32, (add NZCV)>;
def V64 : RegisterOperand<FPR64, "printVRegOperand">;
def V128 : RegisterOperand<FPR128, "printVRegOperand">;

def HasNEON : Predicate<"Subtarget->isNeonAvailable()">;

class I<dag outputs, dag inputs, string text, list<dag> pattern = []> : Instruction {
  let Namespace = "AArch64";
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
  let Pattern = pattern;
  let hasSideEffects = 0;
  field bits<32> Inst;
}

def ADDv4i16 : I<(outs V64:$d), (ins V64:$a, V64:$b), "add{\t$d.4h, $a.4h, $b.4h|.4h\t$d, $a, $b}",
                 [(set V64:$d, (add v4i16:$a, v4i16:$b))]>;
def HALVES : I<(outs V64:$d), (ins V64:$a, V64:$b), "add\t$d.4h, $a.4h, $b.4h",
               [(set V64:$d, (add v8i8:$a, v8i8:$b))]>;
def SCALABLE : I<(outs V128:$d), (ins V128:$a), "neg\t$d, $a", [(set V128:$d, (abs nxv4i32:$a))]>;

// A complex pattern with a template's argument, whose children name its operands. The last stands for two.
def extend : Operand<i32> {
  let PrintMethod = "printMemExtend<'w', 32>";
  let EncoderMethod = "getMemExtendOpValue";
  let MIOperandInfo = (ops i32imm, i32imm);
}
def word_index : ComplexPattern<i64, 4, "SelectAddrModeWRO<32>">;
def long_index : ComplexPattern<i64, 4, "SelectAddrModeWRO<64>">;
class Load<list<dag> pattern = []>
    : I<(outs GPR32:$d), (ins GPR64:$a, GPR32:$i, extend:$e), "ldr\t$d, [$a, $i, $e]", pattern> {
  bits<2> e;
  let Inst{15} = e{1};
  let Inst{12} = e{0};
}
def LDRWroW : Load<[(set GPR32:$d, (load (word_index GPR64:$a, GPR32:$i, extend:$e)))]>;
def MISSCALED : Load<[(set GPR32:$d, (load (long_index GPR64:$a, GPR32:$i, extend:$e)))]>;

// The encoder does not take these for the truth values that they should be.
def UNSCALED : Load { let mayLoad = 1; }
def : Pat<(i32 (load (add i64:$a, (zext i32:$i)))), (UNSCALED $a, $i, 0, 3)>;

// An extension has three bits for its kind. With an X register, the opcode gives two of them.
def arith_extend : Operand<i32> { let PrintMethod = "printArithExtend"; }
def arith_extendlsl64 : Operand<i32> { let PrintMethod = "printArithExtend"; }
def extended : Operand<i64> {
  let PrintMethod = "printExtendedRegister";
  let MIOperandInfo = (ops GPR32, arith_extend);
}
def OVERFULL : I<(outs GPR64:$d), (ins GPR64:$a, (extended $r, $e):$b), "sub\t$d, $a, $b"> {
  bits<7> e;
  let Inst{16-10} = e;
}
def : Pat<(sub i64:$a, (sext i32:$b)), (OVERFULL $a, $b, 80)>;
def SUBXrx64 : I<(outs GPR64:$d), (ins GPR64:$a, GPR64:$b, arith_extendlsl64:$e), "sub\t$d, $a, $b$e"> {
  bits<6> e;
  let Inst{15} = e{5};
  let Inst{12-10} = e{2-0};
}
def : Pat<(sub i64:$a, (shl i64:$b, (i64 1))), (SUBXrx64 $a, $b, 25)>;

// Stores that give their next address.
def simm9 : Operand<i64>, ImmLeaf<i64, [{ return isInt<9>(Imm); }]>;
class Indexed<string text> : I<(outs GPR64:$next), (ins GPR32:$v, GPR64:$a, simm9:$offset), text> {
  let Constraints = "$a = $next,@earlyclobber $next";
  let mayStore = 1;
  bits<9> offset;
  let Inst{20-12} = offset;
}
def STRWpost : Indexed<"str\t$v, [$a], $offset">;
def TOO_EARLY : Indexed<"str\t$v, [$a], $offset">;
def : Pat<(post_store i32:$v, i64:$a, simm9:$offset), (STRWpost $v, $a, simm9:$offset)>;
def : Pat<(pre_store i32:$v, i64:$a, simm9:$offset), (TOO_EARLY $v, $a, simm9:$offset)>;

// A pseudo-instruction is what it expands to, which here sets flags that the second does not declare.
def ORRWrr : I<(outs GPR32:$d), (ins GPR32:$a, GPR32:$b), "", [(set GPR32:$d, (or i32:$a, i32:$b))]>;
def SUBSWrr : I<(outs GPR32:$d), (ins GPR32:$a, GPR32:$b), "", [(set GPR32:$d, (sub i32:$a, i32:$b))]>;

// The node has no result by its profile, and its flags are compared all the same.
def fcmp : SDNode<"AArch64ISD::FCMP", SDTypeProfile<0, 2, [SDTCisFP<0>, SDTCisSameAs<0, 1>]>>;
def strict_fcmp : SDNode<"AArch64ISD::STRICT_FCMP", SDTypeProfile<0, 2, [SDTCisFP<0>, SDTCisSameAs<0, 1>]>,
                         [SDNPHasChain]>;
let Defs = [NZCV], Predicates = [HasNEON] in {
  def FCMPDrr : I<(outs), (ins FPR64:$a, FPR64:$b), "fcmp\t$a, $b", [(fcmp f64:$a, f64:$b)]>;
  def BACKWARDS : I<(outs), (ins FPR64:$a, FPR64:$b), "fcmp\t$b, $a", [(strict_fcmp f64:$a, f64:$b)]>;
}

// The word has room for amounts up to 8 alone.
def vlshr : SDNode<"AArch64ISD::VLSHR", SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisVT<2, i32>]>>;
def amount : Operand<i32> { let EncoderMethod = "getVecShiftR16OpValue"; }
def NARROW : I<(outs V128:$d), (ins V128:$a, amount:$n), "ushr\t$d.8h, $a.8h, $n",
               [(set V128:$d, (vlshr v8i16:$a, imm:$n))]> {
  bits<3> n;
  let Inst{18-16} = n;
}

def Instructions : InstrInfo;
def AArch64 : Target { let InstructionSet = Instructions; }
