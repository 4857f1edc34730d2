// Each W_ pattern is wrong for a node that the backend makes, and each R_ pattern is its right neighbour.
class Named;
def Imm32S : Named;

// An absolute symbol may have one more bit than the helper is asked for.
def relocImm : ComplexPattern<i64, 1, "selectRelocImm">;
multiclass Symbol<int size> {
  def _leaf : PatLeaf<(i64 relocImm), "return isSExtAbsoluteSymbolRef(" # size # ", N);">;
  def "" : I<(outs), (ins memory:$at, i64imm:$s), "movq\t$s, $at",
             [(store !cast<PatLeaf>(NAME # "_leaf"):$s, addr:$at)]> { Named ImmT = Imm32S; }
}
defm W_symbol : Symbol<32>;
defm R_symbol : Symbol<31>;

// Only the sign of each lane of a mask means anything.
def plain_masked : PatFrag<(ops node:$at, node:$mask, node:$old), (masked_ld node:$at, undef, node:$mask, node:$old), [{
  auto *Load = cast<MaskedLoadSDNode>(N);
  return !Load->isExpandingLoad() && Load->getExtensionType() == ISD::NON_EXTLOAD;
}]>;
let mayLoad = 1 in
def MASKED : I<(outs VR128:$d), (ins VR128:$mask, memory:$at), "vmaskmovps\t$at, $mask, $d">;
multiclass Merge<string mnemonic> {
  def "" : I<(outs VR128:$d), (ins VR128:$a, VR128:$b, VR128:$mask), mnemonic # "\t$mask, $b, $a, $d">;
  def : Pat<(v4i32 (plain_masked addr:$at, v4i32:$mask, v4i32:$old)),
            (!cast<Instruction>(NAME) $old, (MASKED $mask, addr:$at), $mask)>, Requires<[HasAVX]>;
}
defm W_mask : Merge<"vpblendvb">;
defm R_mask : Merge<"vblendvps">;

// Without VLX, AVX-512 still keeps bits of a scalar's fraction.
def NoVLX : Predicate<"!Subtarget->hasVLX()">;
def NoAVX512 : Predicate<"!Subtarget->hasAVX512()">;
def i32u8imm : Operand<i32> { let PrintMethod = "printU8Imm"; }
def round_scalar : SDNode<"X86ISD::VRNDSCALES", SDTypeProfile<1, 3,
  [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisVT<3, i32>]>>;
def round_packed : SDNode<"X86ISD::VRNDSCALE", SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisVT<2, i32>]>>;
class Round : I<(outs VR128:$d), (ins VR128:$a, VR128:$b, i32u8imm:$c), "vroundss\t$c, $b, $a, $d",
                [(set VR128:$d, (round_scalar v4f32:$a, v4f32:$b, timm:$c))]>;
def W_round : Round, Requires<[HasAVX, NoVLX]>;
def R_round : Round, Requires<[HasAVX, NoAVX512]>;
def R_packed : I<(outs VR128:$d), (ins VR128:$a, i32u8imm:$c), "vroundps\t$c, $a, $d",
                 [(set VR128:$d, (round_packed v4f32:$a, timm:$c))]>, Requires<[HasAVX, NoVLX]>;

// A broadcast may have floating-point numbers in memory.
def broadcast : SDNode<"X86ISD::VBROADCAST_LOAD", SDTLoad, [SDNPHasChain, SDNPMayLoad, SDNPMemOperand]>;
multiclass Broadcast<string condition> {
  def _node : PatFrag<(ops node:$at), (broadcast node:$at),
                      "EVT Type = cast<MemIntrinsicSDNode>(N)->getMemoryVT(); return " # condition # ";">;
  def "" : I<(outs VR128:$d), (ins memory:$at), "vbroadcastss\t$at, $d",
             [(set VR128:$d, (v4f32 (!cast<PatFrag>(NAME # "_node") addr:$at)))]>, Requires<[HasAVX]>;
}
defm W_broadcast : Broadcast<"Type == MVT::i32 || Type == MVT::f64">;
defm R_broadcast : Broadcast<"Type.getStoreSize() == 4">;

// Only MOV32r1 has the field that makes LLVM expand it.
let Defs = [EFLAGS] in {
  def MOV32r0 : I<(outs GR32:$d), (ins), "", [(set GR32:$d, 0)]>;
  def MOV32r1 : I<(outs GR32:$d), (ins), "", [(set GR32:$d, 1)]> { let isPseudo = 1; }
}
let Uses = [EFLAGS], isPseudo = 1 in
def CMOV_GR32 : I<(outs GR32:$d), (ins GR32:$a, GR32:$b, i8imm:$c), "">;
def : Pat<(X86cmov GR32:$a, GR32:$b, (i8 4), EFLAGS), (CMOV_GR32 $a, $b, 4)>;
