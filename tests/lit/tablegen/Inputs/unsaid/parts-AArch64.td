// Each W_ pattern is wrong, and each R_ pattern is its right neighbour.

// An encoder puts the two parts together, and the word must have room for what it makes.
def shifted_imm : Operand<i64>, ComplexPattern<i64, 2, "SelectArithImmed"> {
  let PrintMethod = "printAddSubImm";
  let EncoderMethod = "getAddSubImmOpValue";
  let MIOperandInfo = (ops i32imm, i32imm);
}
class Sum : I<(outs GPR64:$d), (ins GPR64:$a, shifted_imm:$imm), "add\t$d, $a, $imm"> {
  bits<14> imm;
  let Inst{23-10} = imm;
}
def R_sum : Sum;
def W_short_sum : Sum { let Inst{21} = 0; }
def : Pat<(add i64:$a, shifted_imm:$imm), (R_sum $a, shifted_imm:$imm)>;
def : Pat<(add i64:$a, shifted_imm:$imm), (W_short_sum $a, shifted_imm:$imm)>;

// The second part of these operands has a field of its own.
def shifted : Operand<i64>, ComplexPattern<i64, 2, "SelectArithShiftedRegister"> {
  let PrintMethod = "printShiftedRegister";
  let MIOperandInfo = (ops GPR64, i32imm);
}
class Shifted : I<(outs GPR64:$d), (ins GPR64:$a, (shifted $b, $shift):$both), "sub\t$d, $a, $both"> {
  bits<8> shift;
  let Inst{23-22} = shift{7-6};
  let Inst{15-10} = shift{5-0};
}
def R_shifted : Shifted;
def W_shifted : Shifted { let Inst{15} = 0; }
def : Pat<(sub i64:$a, shifted:$b), (R_shifted $a, shifted:$b)>;
def : Pat<(sub i64:$a, shifted:$b), (W_shifted $a, shifted:$b)>;

let Pattern = [(set GPR32:$d, (load (word_index GPR64:$a, GPR32:$i, extend:$e)))] in {
  def R_index : Load;
  def W_index : Load { let Inst{15} = 0; }
}

// What is exact need not be a shift, nor have one amount for all lanes.
class Exact<SDNode root> : PatFrag<(ops node:$a, node:$b), (root node:$a, node:$b),
                                   [{ return N->getFlags().hasExact(); }]>;
def exact_quotient : Exact<udiv>;
def exact_shift : Exact<srl>;
def exact_vlshr : Exact<vlshr>;
def W_quotient : I<(outs GPR32:$d), (ins GPR32:$a), "eor\t$d, $a, $a", [(set GPR32:$d, (exact_quotient i32:$a, 33))]>;
def W_lanes : I<(outs V64:$d), (ins V64:$a), "eor\t$d.8b, $a.8b, $a.8b">;
def dup : SDNode<"AArch64ISD::DUP", SDTypeProfile<1, 1, [SDTCisVec<0>]>>;
def : Pat<(exact_shift v4i16:$a, (v4i16 (dup (i32 1)))), (W_lanes $a)>;
def R_exact : I<(outs V64:$d), (ins V64:$a), "urshr\t$d.4h, $a.4h, #3",
                [(set V64:$d, (exact_vlshr v4i16:$a, (i32 3)))]>;
