// Each W_ pattern is printed as its source means but encoded otherwise, and each R_ pattern is its right neighbour.
class Offset<int unit> : Operand<i64> { let PrintMethod = "printUImm12Offset<" # unit # ">"; }
def words : Offset<4>;
def doublewords : Offset<8>;
class Scaled<Operand offset> : I<(outs GPR64:$d), (ins GPR64:$a, offset:$o), "ldr\t$d, [$a, $o]"> {
  let mayLoad = 1;
  bits<12> o;
  let Inst{21-10} = o;
}
def R_offset : Scaled<doublewords>;
def W_offset : Scaled<words>;
def : Pat<(i64 (load (add i64:$a, 8))), (R_offset $a, 1)>;
def : Pat<(i64 (load (add i64:$a, 8))), (W_offset $a, 2)>;

def pair_words : Operand<i64> { let PrintMethod = "printImmScale<4>"; }
def pair_doublewords : Operand<i64> { let PrintMethod = "printImmScale<8>"; }
class Pair<Operand offset> : I<(outs), (ins GPR32:$x, GPR32:$y, GPR64:$a, offset:$o), "stp\t$x, $y, [$a, $o]"> {
  let mayStore = 1;
  bits<7> o;
  let Inst{21-15} = o;
}
def R_pair : Pair<pair_words>;
def W_pair : Pair<pair_doublewords>;
def twice : PatFrag<(ops node:$x), (or (i64 (zext node:$x)), (shl (i64 (zext node:$x)), (i64 32)))>;
def : Pat<(store (twice i32:$x), (add i64:$a, 8)), (R_pair $x, $x, $a, 2)>;
def : Pat<(store (twice i32:$x), (add i64:$a, 8)), (W_pair $x, $x, $a, 1)>;

def word_amount : Operand<i32> { let EncoderMethod = "getVecShiftR32OpValue"; }
class Shift<Operand count> : I<(outs V128:$d), (ins V128:$a, count:$n), "ushr\t$d.4s, $a.4s, $n",
                               [(set V128:$d, (vlshr v4i32:$a, imm:$n))]> {
  bits<5> n;
  let Inst{20-16} = n;
}
def R_shift : Shift<word_amount>;
def W_shift : Shift<amount>;

def quarters : Operand<i32> { let PrintMethod = "printComplexRotationOp<90, 0>"; }
def odd_quarters : Operand<i32> { let PrintMethod = "printComplexRotationOp<180, 90>"; }
def HasComplex : Predicate<"Subtarget->hasComplxNum()">;
def FeatureComplex : SubtargetFeature<"complxnum", "HasComplxNum", "true", "">;
def FPR128f : RegisterClass<"AArch64", [v4f32], 128, (add Q0, Q1)>;
def V128f : RegisterOperand<FPR128f, "printVRegOperand">;
class Rotated<Operand angle>
    : I<(outs V128f:$d), (ins V128f:$a, V128f:$b, angle:$r), "fcadd\t$d.4s, $a.4s, $b.4s, $r"> {
  bits<1> r;
  let Inst{12} = r;
}
def R_rotation : Rotated<odd_quarters>;
def W_rotation : Rotated<quarters>;
let Predicates = [HasComplex] in {
  def : Pat<(v4f32 (int_aarch64_neon_vcadd_rot90 v4f32:$a, v4f32:$b)), (R_rotation $a, $b, 0)>;
  def : Pat<(v4f32 (int_aarch64_neon_vcadd_rot90 v4f32:$a, v4f32:$b)), (W_rotation $a, $b, 1)>;
}

// These are encoded as they stand.
def W_plain_offset : Scaled<i64imm>;
def : Pat<(i64 (load (add i64:$a, 8))), (W_plain_offset $a, 8)>;
def W_plain_shift : Shift<i32imm> { let Pattern = []; }
def : Pat<(vlshr v4i32:$a, 3), (W_plain_shift $a, 3)>;
