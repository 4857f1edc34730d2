// A shift that is not chosen need not be exact.
def exact_shift : PatFrag<(ops node:$a), (srl node:$a, (i64 1)), "return N->getFlags().hasExact();">;
foreach name = ["R_exact", "W_exact"] in
def name : I<(outs GPR64:$d), (ins GPR64:$a), "ror\t$d, $a, #1">;
def : Pat<(i64 (exact_shift i64:$a)), (R_exact $a)>;
def : Pat<(i64 (select (i32 (trunc (and i64:$a, 1))), 0, (exact_shift i64:$a))), (W_exact $a)>;

// An access with an index has no offset for the distance of a frame index.
def near : ComplexPattern<i64, 2, "SelectAddrModeUnscaled32">;
def CONSTANT : I<(outs GPR64:$d), (ins i64imm:$i), "mov\t$d, $i"> {
  bits<16> i;
  let Inst{15-0} = i;
}
let mayLoad = 1 in {
  def W_indexed : I<(outs GPR32:$d), (ins GPR64:$Rn, GPR64:$i), "ldr\t$d, [$Rn, $i]">;
  def R_offset : I<(outs GPR32:$d), (ins GPR64:$Rn, i64imm:$i), "ldur\t$d, [$Rn, $i]"> {
    bits<9> i;
    let Inst{8-0} = i;
  }
}
def : Pat<(i32 (load (near GPR64:$a, i64imm:$i))), (W_indexed $a, (CONSTANT $i))>;
def : Pat<(i32 (load (near GPR64:$a, i64imm:$i))), (R_offset $a, $i)>;
