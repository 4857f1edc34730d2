// Each W_ pattern is wrong, and each R_ pattern is its right neighbour.
let mayStore = 1 in
foreach name = ["W_weak", "W_negated", "R_weak"] in
def "" # name : I<(outs), (ins memory:$at, GR32:$a), "movntil\t$a, $at">;
def hinted : PatFrag<(ops node:$a, node:$at), (store node:$a, node:$at),
                     [{ return cast<StoreSDNode>(N)->isNonTemporal(); }]>;
def unhinted : PatFrag<(ops node:$a, node:$at), (store node:$a, node:$at),
                       [{ return !cast<StoreSDNode>(N)->isNonTemporal(); }]>;
let Predicates = [HasAVX] in {
  def : Pat<(store GR32:$a, addr:$at), (W_weak addr:$at, $a)>;
  def : Pat<(unhinted GR32:$a, addr:$at), (W_negated addr:$at, $a)>;
  def : Pat<(hinted GR32:$a, addr:$at), (R_weak addr:$at, $a)>;
}

def memop : PatFrag<(ops node:$at), (load node:$at), [{
  return Subtarget->hasSSEUnalignedMem() || cast<LoadSDNode>(N)->getAlign() >= 16;
}]>;
def W_memop : I<(outs VR128:$d), (ins memory:$at), "movaps\t$at, $d", [(set VR128:$d, (v4f32 (memop addr:$at)))]>;
let Constraints = "$a = $d" in
def R_memop : I<(outs VR128:$d), (ins VR128:$a, memory:$at), "psubd\t$at, $d",
                [(set VR128:$d, (sub v4i32:$a, (memop addr:$at)))]>;

multiclass Shift<string body> {
  def "" : Binary<"shl", u8imm>;
  def _factor : ImmLeaf<i32, body>;
  def : Pat<(mul GR32:$a, !cast<ImmLeaf>(NAME # "_factor"):$factor), (!cast<Instruction>(NAME) $a, (logarithm $factor))>;
}
defm W_extend : Shift<"return Imm == SignExtend64(0x80, 8);">;
defm R_extend : Shift<"return Imm == SignExtend64(0x140, 8);">;

// These pseudo-instructions are wrong for what they become.
let Namespace = "X86" in def XMM16 : Register<"xmm16">;
def VR128X : RegisterClass<"X86", [v4i32], 128, (add XMM0, XMM16)>;
def HasAVX512 : Predicate<"Subtarget->hasAVX512()">;
let isPseudo = 1 in {
  let Predicates = [HasAVX] in
  def AVX2_SETALLONES : I<(outs VR256:$d), (ins), "", [(set VR256:$d, (v8i32 immAllOnesV))]>;
  def V_SETALLONES : I<(outs VR128:$d), (ins), "", [(set VR128:$d, (v4f32 immAllOnesV))]>;
  let Predicates = [HasAVX512] in
  def V_SET0 : I<(outs VR128X:$d), (ins), "", [(set VR128X:$d, (v4i32 immAllZerosV))]>;
  def AVX_SET0 : I<(outs VR256:$d), (ins), "">;
}
def : Pat<(v4f32 immAllZerosV), (EXTRACT_SUBREG (v8i32 (AVX_SET0)), sub_xmm)>;
