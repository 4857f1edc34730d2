// An address may have an index and a displacement, which a pattern that takes it apart must keep.
let mayLoad = 1 in
foreach name = ["R_address", "W_exchanged", "W_negated"] in
def name : I<(outs GR32:$dst), (ins memory:$at), "movl\t$at, $dst">;
defvar in_parts = (i32 (load (addr GR64:$b, i8imm:$s, GR64:$i, i32imm:$d, GR32:$g)));
def negated : SDNodeXForm<imm, [{ return getI32Imm(-N->getZExtValue(), SDLoc(N)); }]>;
def : Pat<(i32 (load addr:$at)), (R_address addr:$at)>;
def : Pat<in_parts, (W_exchanged $i, $s, $b, $d, $g)>;
def : Pat<in_parts, (W_negated $b, $s, $i, (negated $d), $g)>;

// The destination of a complex product must not be one of its factors.
def FeatureFP16 : SubtargetFeature<"avx512fp16", "HasFP16", "true", "">;
def HasFP16 : Predicate<"Subtarget->hasFP16() && Subtarget->hasVLX()">;
def X86vfmulc : SDNode<"X86ISD::VFMULC", SDTFPBinOp>;
class Product<string constraints>
    : I<(outs VR128:$dst), (ins VR128:$a, VR128:$b), "vfmulcph\t$b, $a, $dst",
        [(set VR128:$dst, (v4f32 (X86vfmulc VR128:$a, VR128:$b)))]>, Requires<[HasFP16]> {
  let Constraints = constraints;
}
def R_product : Product<"@earlyclobber $dst">;
def W_product : Product<"@earlyclobber $a">;
