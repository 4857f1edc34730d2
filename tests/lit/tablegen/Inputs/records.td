// Each instruction's name says what is tested, and what should become of it. Other patterns may have the same source.

def FeatureBMI : SubtargetFeature<"bmi", "HasBMI", "true", "">;
def FeatureNext : SubtargetFeature<"next", "HasNext", "true", "", [FeatureBMI]>;
def FeatureAVX : SubtargetFeature<"avx", "X86SSELevel", "AVX", "">;
def HasBMI : Predicate<"Subtarget->hasBMI()">;
def HasNext : Predicate<"Subtarget->hasNext()">;
def NoBMI : Predicate<"!Subtarget->hasBMI()">;
def EitherWithBMI : Predicate<"Subtarget->hasBMI() || Subtarget->hasNext()">;
def BMIOrAVX : Predicate<"Subtarget->hasBMI() || Subtarget->hasAVX()">;
def BMIInComment : Predicate<"Subtarget->hasSSE2() /* && Subtarget->hasBMI() && Subtarget->hasAVX() */">;
def BMIAfterOr : Predicate<"true or false && Subtarget->hasBMI()">;
def BMIBeforeComma : Predicate<"Subtarget->hasBMI() && true, true">;
def IsLucky : Predicate<"isLucky(MF)">;

multiclass AndNot<list<Predicate> given, list<Predicate> own = []> {
  let Defs = [EFLAGS], Predicates = own in
  def "" : I<(outs GR32:$dst), (ins GR32:$a, GR32:$b), "andnl\t$b, $a, $dst">;
  let Predicates = given in
  def : Pat<(and (not GR32:$a), GR32:$b), (!cast<Instruction>(NAME) $a, $b)>;
}
defm RIGHT_feature : AndNot<[HasBMI]>;
defm RIGHT_implied_feature : AndNot<[HasNext], [HasBMI]>;
defm RIGHT_either_feature : AndNot<[EitherWithBMI]>;
defm WRONG_no_feature : AndNot<[]>;
defm WRONG_negated_feature : AndNot<[NoBMI]>;
defm WRONG_either_feature : AndNot<[BMIOrAVX]>;
defm WRONG_own_feature : AndNot<[HasBMI, HasAVX], [HasNext]>;
defm UNSUPPORTED_predicate : AndNot<[IsLucky]>;
defm UNSUPPORTED_predicate_comment : AndNot<[BMIInComment]>;
defm UNSUPPORTED_predicate_or : AndNot<[BMIAfterOr]>;
defm UNSUPPORTED_predicate_sequence : AndNot<[BMIBeforeComma]>;

class Named;
def EncEVEX : Named;
def Imm8 : Named;
def Imm32S : Named;

def WRONG_evex : I<(outs VR128:$dst), (ins VR128:$a, VR128:$b), "vpsubd\t$b, $a, $dst",
                   [(set VR128:$dst, (sub v4i32:$a, v4i32:$b))]>, Requires<[HasAVX2]> { Named OpEnc = EncEVEX; }

def WRONG_no_uses : Binary<"adc", i32imm>;
def X86adc : SDNode<"X86ISD::ADC", SDTypeProfile<2, 3, [SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, i32>,
                                                        SDTCisVT<3, i32>, SDTCisVT<4, i32>]>>;
def : Pat<(X86adc GR32:$a, imm:$b, EFLAGS), (WRONG_no_uses $a, imm:$b)>;

let Uses = [EAX], Defs = [EAX, EDX, EFLAGS] in
def RIGHT_implicit : I<(outs), (ins GR32:$b), "mull\t$b", [(set EAX, (mul EAX, GR32:$b))]>;
let Uses = [AL], Defs = [EAX, EDX, EFLAGS] in
def WRONG_part_used : I<(outs), (ins GR32:$b), "mull\t$b", [(set EAX, (mul GR32:$b, EAX))]>;
let Uses = [EAX], Defs = [EAX, DL, EFLAGS], Predicates = [HasAVX] in
def WRONG_part_defined : I<(outs), (ins GR32:$b), "mull\t$b", [(set EAX, (mul EAX, GR32:$b))]>;

let isCommutable = 1 in {
  def RIGHT_commutable : Binary<"or", GR32, [(set GR32:$dst, (or GR32:$a, GR32:$b))]>;
  def WRONG_commutable : Binary<"sub", GR32, [(set GR32:$dst, (sub GR32:$a, GR32:$b))]>, Requires<[HasAVX]>;
  def WRONG_commutable_load : Binary<"or", memory, [(set GR32:$dst, (or GR32:$a, (load addr:$b)))]>;
}

def small : ImmLeaf<i64, [{ return isInt<32>(Imm); }]>;
def RIGHT_immediate : I<(outs GR64:$dst), (ins i64imm:$i), "movq\t$i, $dst", [(set GR64:$dst, small:$i)]> {
  Named ImmT = Imm32S;
}
def WRONG_immediate : I<(outs GR64:$dst), (ins i64imm:$i), "movq\t$i, $dst", [(set GR64:$dst, imm:$i)]> {
  Named ImmT = Imm32S;
}
def byte : ImmLeaf<i32, [{ return isUInt<8>(Imm); }]>;
def WRONG_extended_byte : Binary<"sub", i32imm, [(set GR32:$dst, (sub GR32:$a, byte:$b))]> { Named ImmT = Imm8; }

// TableGen is content if any instruction of a pattern may load or store.
let mayLoad = 1, mayStore = 1 in
def Touching : I<(outs GR32:$dst), (ins GR32:$a), "notl\t$a"> { let Constraints = "$a = $dst"; }
def WRONG_no_load : Binary<"xor", memory>;
def : Pat<(xor (not GR32:$a), (load addr:$b)), (WRONG_no_load (Touching $a), addr:$b)>;
def WRONG_no_store : I<(outs), (ins memory:$at, GR32:$a), "movl\t$a, $at">;
def : Pat<(store (not GR32:$a), addr:$at), (WRONG_no_store addr:$at, (Touching $a))>;

let isMoveReg = 1, Constraints = "$a = $dst" in
def WRONG_move : I<(outs GR32:$dst), (ins GR32:$a), "bswapl\t$a", [(set GR32:$dst, (bswap GR32:$a))]>;

let canFoldAsLoad = 1 in {
  def RIGHT_folded : I<(outs GR32:$dst), (ins memory:$at), "movl\t$at, $dst", [(set GR32:$dst, (load addr:$at))]>;
  def WRONG_folded_extension : I<(outs GR32:$dst), (ins memory:$at), "movsbl\t$at, $dst",
                                 [(set GR32:$dst, (sextloadi8 addr:$at))]>;
  def WRONG_folded_sum : Binary<"add", memory, [(set GR32:$dst, (add GR32:$a, (load addr:$b)))]>;
}

def UNSUPPORTED_field : Binary<"and", GR32, [(set GR32:$dst, (and GR32:$a, GR32:$b))]> { bit isMagic = 1; }
def RIGHT_unset_field : Binary<"xor", GR32, [(set GR32:$dst, (xor GR32:$a, GR32:$b))]> { bit isMagic = 0; }

// It leaves the parity flag undefined.
def X86and : SDNode<"X86ISD::AND", SDTypeProfile<2, 2, [SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, i32>,
                                                        SDTCisVT<3, i32>]>>;
let Defs = [EFLAGS] in
def WRONG_parity : I<(outs GR32:$dst), (ins GR32:$a, GR32:$b), "andnl\t$b, $a, $dst">;
def : Pat<(X86and (not GR32:$a), GR32:$b), (WRONG_parity $a, $b)>, Requires<[HasBMI]>;

// The helpers are in records.h.
multiclass Shift<string helper> {
  def "" : Binary<"shl", u8imm>;
  def _factor : ImmLeaf<i32, "return " # helper # "(Imm);">;
  def : Pat<(mul GR32:$a, !cast<ImmLeaf>(NAME # "_factor"):$factor),
            (!cast<Instruction>(NAME) $a, (logarithm $factor))>;
}
defm RIGHT_helper : Shift<"plain">;
defm UNSUPPORTED_own_helper : Shift<"isPowerOf2_64">;
foreach helper = ["overloaded", "declared", "templated", "conditional", "macro", "inner_if", "inner_macro"] in
defm UNSUPPORTED_#helper : Shift<helper>;
