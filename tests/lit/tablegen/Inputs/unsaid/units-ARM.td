// Each W_ pattern is printed as its source means but encoded otherwise, and each R_ pattern is its right neighbour.
class Encoded<dag outputs, dag inputs, string text, list<dag> pattern = []> : I<outputs, inputs, text, pattern> {
  field bits<32> Inst;
}

def vmovimm : SDNode<"ARMISD::VMOVIMM", SDTypeProfile<1, 1, [SDTCisVec<0>, SDTCisVT<1, i32>]>>;
def vector_immediate : Operand<i32> { let PrintMethod = "printVMOVModImmOperand"; }
class Splat : Encoded<(outs DPR:$d), (ins vector_immediate:$i), "vmov${p}.i32\t$d, $i"> {
  bits<13> i;
  let Inst{11-0} = i{11-0};
}
def R_splat : Splat;
def W_splat_field : Splat { let Inst{11-8} = 0; }
def W_splat_bytes : Splat;
def W_splat_or : Splat;
def : Pat<(v2i32 (vmovimm timm:$i)), (R_splat timm:$i)>;
def : Pat<(v2i32 (vmovimm timm:$i)), (W_splat_field timm:$i)>;
def : Pat<(v2i32 (vmovimm (i32 1))), (W_splat_bytes 0xe01)>;
def : Pat<(v2i32 (vmovimm (i32 1))), (W_splat_or 0x101)>;

class Address<string printer, string encoder, dag parts = (ops GPR, i32imm)> : Operand<i32> {
  let PrintMethod = printer;
  let EncoderMethod = encoder;
  let MIOperandInfo = parts;
}
class Load<RegisterClass to, Operand address, string text>
    : Encoded<(outs to:$d), (ins address:$at), text # "\t$d, $at"> {
  let mayLoad = 1;
  bits<17> at;
  let Inst{16-0} = at;
}

def indexed : Address<"printAddrMode2Operand", "getLdStSORegOpValue", (ops GPR, GPR, i32imm)>;
foreach name = ["R_index", "W_index_unshifted", "W_index_far"] in
  def name : Load<GPR, indexed, "ldr${p}">;
def : Pat<(i32 (load (add i32:$a, (shl i32:$b, (i32 2))))), (R_index $a, $b, 0x4002)>;
def : Pat<(i32 (load (add i32:$a, (shl i32:$b, (i32 2))))), (W_index_far $a, $b, 0x4022)>;
def : Pat<(i32 (load (add i32:$a, i32:$b))), (W_index_unshifted $a, $b, 2)>;

def aligned_load : PatFrag<(ops node:$a), (load node:$a), [{ return cast<LoadSDNode>(N)->getAlign() >= 4; }]>;
def IsLittleEndian : Predicate<"MF->getDataLayout().isLittleEndian()">;
def HasMVE : Predicate<"Subtarget->hasMVEIntegerOps()">;
def words : Address<"printAddrMode5Operand<false>", "getAddrMode5OpValue">;
def halfwords : Address<"printAddrMode5FP16Operand<false>", "getAddrMode5FP16OpValue">;
def R_offset : Load<DPR, words, "vldr${p}">;
def W_offset : Load<DPR, halfwords, "vldr${p}">;
let Predicates = [IsLittleEndian] in {
  def : Pat<(v2i32 (aligned_load (add i32:$a, 8))), (R_offset $a, 2)>;
  def : Pat<(v2i32 (aligned_load (add i32:$a, 8))), (W_offset $a, 4)>;
}

def mve_bytes : Address<"printT2AddrModeImm8Operand<false>", "getT2AddrModeImmOpValue<7,0>">;
def mve_halfwords : Address<"printT2AddrModeImm8Operand<false>", "getT2AddrModeImmOpValue<7,1>">;
def mve_address : ComplexPattern<i32, 2, "SelectT2AddrModeImm7<1>">;
def R_mve : Load<QPR, mve_halfwords, "vldrh.u16">;
def W_mve : Load<QPR, mve_bytes, "vldrh.u16">;
let Predicates = [HasMVE] in {
  def : Pat<(v8i16 (aligned_load mve_address:$at)), (R_mve mve_address:$at)>;
  def : Pat<(v8i16 (aligned_load mve_address:$at)), (W_mve mve_address:$at)>;
}

def vshr : SDNode<"ARMISD::VSHRuIMM", SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisVT<2, i32>]>>;
def halfword_amount : Operand<i32> { let EncoderMethod = "getShiftRight16Imm"; }
def word_amount : Operand<i32> { let EncoderMethod = "getShiftRight32Imm"; }
class Shift<Operand amount> : Encoded<(outs DPR:$d), (ins DPR:$a, amount:$n), "vshr${p}.u32\t$d, $a, $n"> {
  bits<5> n;
  let Inst{20-16} = n;
}
def R_shift : Shift<word_amount>;
def W_shift : Shift<halfword_amount>;
def : Pat<(vshr v2i32:$a, 3), (R_shift $a, 3)>;
def : Pat<(vshr v2i32:$a, 3), (W_shift $a, 3)>;
def W_plain_shift : Shift<i32imm>;
def : Pat<(vshr v2i32:$a, 3), (W_plain_shift $a, 3)>;

def from_one : Operand<i32> { let PrintMethod = "printImmPlusOneOperand"; }
class Extract<Operand width>
    : Encoded<(outs GPR:$d), (ins GPR:$a, i32imm:$low, width:$n), "ubfx${p}\t$d, $a, $low, $n"> {
  bits<5> low;
  bits<5> n;
  let Inst{11-7} = low;
  let Inst{20-16} = n;
}
def R_width : Extract<from_one>;
def W_width : Extract<i32imm>;
let Predicates = [HasV7] in {
  def : Pat<(and i32:$a, 0xfff), (R_width $a, 0, 11)>;
  def : Pat<(and i32:$a, 0xfff), (W_width $a, 0, 12)>;
}
