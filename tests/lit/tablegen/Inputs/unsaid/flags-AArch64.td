// A lane that is not shifted exactly must still leave its neighbour alone.
def shift : SDNode<"AArch64ISD::VLSHR", SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisVT<2, i32>]>>;
def exact_shift : PatFrag<(ops node:$a), (shift node:$a, (i32 1)), "return N->getFlags().hasExact();">;
def R_exact : I<(outs V64:$d), (ins V64:$a), "ushr\t$d.4h, $a.4h, #1">;
def W_exact : I<(outs FPR64:$d), (ins FPR64:$a), "ushr\t$d, $a, #1">;
def : Pat<(v4i16 (exact_shift v4i16:$a)), (R_exact $a)>;
def : Pat<(v4i16 (exact_shift v4i16:$a)), (W_exact $a)>;

// An access with an index has no offset for the distance of a frame index.
def near : ComplexPattern<i64, 2, "SelectAddrModeIndexed8">;
def CONSTANT : I<(outs GPR64:$d), (ins i64imm:$i), "mov\t$d, $i"> {
  bits<16> i;
  let Inst{15-0} = i;
}
let mayLoad = 1 in {
  def W_indexed : I<(outs GPR32:$d), (ins GPR64:$Rn, GPR64:$i), "ldrb\t$d, [$Rn, $i]">;
  def R_offset : I<(outs GPR32:$d), (ins GPR64:$Rn, i64imm:$i), "ldrb\t$d, [$Rn, $i]"> {
    bits<12> i;
    let Inst{11-0} = i;
  }
}
def : Pat<(i32 (zextloadi8 (near GPR64:$a, i64imm:$i))), (W_indexed $a, (CONSTANT $i))>;
def : Pat<(i32 (zextloadi8 (near GPR64:$a, i64imm:$i))), (R_offset $a, $i)>;
