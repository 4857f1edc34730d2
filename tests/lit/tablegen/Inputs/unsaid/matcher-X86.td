// A constant stays an immediate only if the result calls it `imm`. Otherwise it is selected into a register.
foreach name = ["R_converted", "R_target", "W_bare", "W_untargeted", "W_transformed"] in
def name : Binary<"add", i32imm>;
foreach name = ["R_selected", "W_converted"] in
def name : Binary<"add", GR32>;
def plain_constant : SDNodeXForm<imm, [{ return CurDAG->getConstant(N->getZExtValue(), SDLoc(N), MVT::i32); }]>;
def : Pat<(add GR32:$a, imm:$b), (R_converted $a, imm:$b)>;
def : Pat<(add GR32:$a, timm:$b), (R_target $a, $b)>;
def : Pat<(add GR32:$a, imm:$b), (R_selected $a, $b)>;
def : Pat<(add GR32:$a, imm:$b), (W_bare $a, $b)>;
def : Pat<(add GR32:$a, imm:$b), (W_untargeted $a, timm:$b)>;
def : Pat<(add GR32:$a, imm:$b), (W_transformed $a, (plain_constant $b))>;
def : Pat<(add GR32:$a, GR32:$b), (W_converted $a, imm:$b)>;

// Each use of an IMPLICIT_DEF may see another value.
def R_frozen : I<(outs GR32:$dst), (ins), "movl\t$$0, $dst", [(set GR32:$dst, (freeze undef))]>;
def : Pat<(i32 (freeze undef)), (IMPLICIT_DEF)>;
def : Pat<(i64 (freeze undef)), (COPY_TO_REGCLASS (i64 (IMPLICIT_DEF)), GR64)>;

// Without its chain, a node's operands are counted from the wrong place.
def unchained : SDNode<"ISD::STRICT_FADD", SDTFPBinOp>;
class Sum<SDNode node> : I<(outs VR128:$dst), (ins VR128:$a, VR128:$b), "vaddps\t$b, $a, $dst",
                           [(set VR128:$dst, (node v4f32:$a, v4f32:$b))]>, Requires<[HasAVX]>;
def R_chained : Sum<strict_fadd>;
def W_unchained : Sum<unchained>;

// A getter is true if any feature sets its field.
def FeatureBMI : SubtargetFeature<"bmi", "HasBMI", "true", "">;
def FeatureADX : SubtargetFeature<"adx", "HasBMI", "true", "">;
def W_field : I<(outs GR32:$dst), (ins GR32:$a, GR32:$b), "andnl\t$b, $a, $dst"> { let Defs = [EFLAGS]; }
def HasBMI : Predicate<"Subtarget->hasBMI()">;
def : Pat<(and (not GR32:$a), GR32:$b), (W_field $a, $b)>, Requires<[HasBMI]>;

// A class may hold a register of another kind.
def MIXED : RegisterClass<"X86", [i32], 32, (add EAX, XMM0)>;
def W_mixed : Binary<"sub", MIXED, [(set GR32:$dst, (sub GR32:$a, MIXED:$b))]>;

// A register is spilt by its class's RegInfos, if it has them.
def SPILT : RegisterClass<"X86", [i32], 32, (add EAX, ECX)> {
  let RegInfos = RegInfoByHwMode<[DefaultMode], [RegInfo<16, 16, 16>]>;
}
def W_spilt : Binary<"sub", SPILT, [(set GR32:$dst, (sub GR32:$a, SPILT:$b))]>;

// The parts of a sum must stay together. A bare name is only the first.
def lea : ComplexPattern<i64, 5, "selectLEAAddr", [add]>;
foreach name = ["R_lea", "W_lea", "W_base"] in
def name : I<(outs GR64:$dst), (ins memory:$at), "leaq\t$at, $dst">;
def : Pat<(i64 lea:$at), (R_lea lea:$at)>;
def : Pat<(i64 (lea GR64:$b, i8imm:$s, GR64:$i, i32imm:$d, GR32:$g)), (W_lea $b, $s, $i, $d, $g)>;
def : Pat<(i64 lea:$at), (W_base $at, 1, zero_reg, 0, zero_reg)>;

// A node cannot be an operand of what replaces it.
def W_root : Binary<"or", GR32>;
def : Pat<(or:$n GR32:$a, GR32:$a), (W_root $n, $a)>;

// LLVM cannot copy between integer registers of two sizes.
foreach name = ["R_part", "W_extracted", "W_inserted", "W_copied", "W_classed"] in
def name : I<(outs GR8:$dst), (ins GR8:$a), "movb\t$a, $dst">;
defvar low = (i8 (trunc GR64:$a));
def : Pat<low, (R_part (i8 (EXTRACT_SUBREG $a, sub_8bit)))>;
def : Pat<low, (W_extracted (i8 (EXTRACT_SUBREG $a, sub_32bit)))>;
def : Pat<low, (W_inserted (i8 (EXTRACT_SUBREG (i64 (INSERT_SUBREG (i64 (IMPLICIT_DEF)), $a, sub_8bit)), sub_8bit)))>;
def : Pat<low, (W_copied (i8 (COPY $a)))>;
def : Pat<low, (W_classed (i8 (COPY_TO_REGCLASS $a, GR64)))>;
