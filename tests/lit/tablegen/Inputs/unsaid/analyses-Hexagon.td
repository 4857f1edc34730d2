// A register that holds poison may have any bits, whatever an analysis says of it.
def byte : PatLeaf<(i32 IntRegs:$a), [{
  return CurDAG->MaskedValueIsZero(SDValue(N, 0), APInt::getHighBitsSet(32, 24));
}]>;
def half : PatLeaf<(i32 IntRegs:$a), [{ return CurDAG->ComputeNumSignBits(SDValue(N, 0)) >= 17; }]>;
def positive : PatLeaf<(i32 IntRegs:$a), [{ return isPositiveHalfWord(N); }]>;
def byte_sum : PatFrag<(ops node:$a, node:$b), (add node:$a, node:$b), [{
  return CurDAG->MaskedValueIsZero(N->getOperand(0), APInt::getHighBitsSet(32, 24));
}]>;
class Unary<string text> : I<(outs IntRegs:$d), (ins IntRegs:$a), "$d = " # text>;
class Binary<string text> : I<(outs IntRegs:$d), (ins IntRegs:$a, IntRegs:$b), "$d = " # text>;

def W_frozen : Unary<"$a">;
def : Pat<(and (freeze byte:$a), 255), (W_frozen $a)>;
def W_signs : Unary<"$a">;
def : Pat<(sext_inreg (freeze half:$a), i16), (W_signs $a)>;
def W_positive : Unary<"$a">;
def : Pat<(sext_inreg (freeze positive:$a), i16), (W_positive $a)>;
def W_operand : Unary<"$a">;
def : Pat<(and (freeze (byte_sum i32:$a, 0)), 255), (W_operand $a)>;
def W_arm : Binary<"and($a,$b)">;
def : Pat<(i32 (select (i1 (seteq i32:$b, -256)), 0, (and byte:$a, i32:$b))), (W_arm $a, $b)>;
def W_overlap : Binary<"add($a,$b)">;
def : Pat<(or (freeze (disjoint_or i32:$a, 1)), 1), (W_overlap $a, (A2_tfrsi 1))>;

def R_byte : Unary<"$a">;
def : Pat<(and byte:$a, 255), (R_byte $a)>;
def R_signs : Unary<"$a">;
def : Pat<(sext_inreg half:$a, i16), (R_signs $a)>;
def R_operand : Unary<"$a">;
def : Pat<(and (byte_sum i32:$a, 0), 255), (R_operand $a)>;
def R_arm : Binary<"add($a,$b)">;
def : Pat<(i32 (select (i1 (seteq i32:$b, 0)), i32:$a, (disjoint_or i32:$a, i32:$b))), (R_arm $a, $b)>;
