// No instruction can name a high byte together with a register that needs a REX prefix.
let Namespace = "X86" in {
  def sub_8bit_hi : SubRegIndex<8, 8>;
  def BL : Register<"bl">;
  def BH : Register<"bh">;
  def EBX : Register<"ebx"> {
    let SubRegs = [BL, BH];
    let SubRegIndices = [sub_8bit, sub_8bit_hi];
  }
  def R8B : Register<"r8b">;
  def R8D : Part<"r8d", sub_8bit, R8B>;
  def R8 : Part<"r8", sub_32bit, R8D>;
}
def Bytes : RegisterClass<"X86", [i8], 8, (add BL, BH)>;
def AnyByte : RegisterClass<"X86", [i8], 8, (add BL, BH, R8B)>;
def Words : RegisterClass<"X86", [i32], 32, (add EBX, EAX)>;
def AnyWord : RegisterClass<"X86", [i32], 32, (add EBX, R8D)>;
def AnyIndex : RegisterClass<"X86", [i64], 64, (add RAX, R8)>;
def far_memory : Operand<i64> {
  let PrintMethod = "printMemReference";
  let MIOperandInfo = (ops GR64, i8imm, AnyIndex, i32imm, GR32);
}

defvar shifted = (srl GR32:$a, (i8 8));
defvar high = (EXTRACT_SUBREG $a, sub_8bit_hi);
class Widen<RegisterClass to, RegisterClass from> : I<(outs to:$dst), (ins from:$a), "movzbl\t$a, $dst">;
def R_high : Widen<Words, Bytes>;
def W_to_any : Widen<AnyWord, Bytes>;
def W_from_any : Widen<Words, AnyByte>;
foreach widen = [R_high, W_to_any, W_from_any] in
def : Pat<(and shifted, 255), (widen high)>;

def W_copied : Widen<Words, Bytes>;
def : Pat<(and shifted, 255), (W_copied (COPY_TO_REGCLASS (i8 high), AnyByte))>;

class Store<Operand address> : I<(outs), (ins address:$at, Bytes:$a), "movb\t$a, $at"> { let mayStore = 1; }
def R_store : Store<memory>;
def W_store : Store<far_memory>;
foreach instruction = [R_store, W_store] in
def : Pat<(store (i8 (trunc shifted)), addr:$at), (instruction addr:$at, high)>;

def W_result : I<(outs Words:$dst), (ins Words:$a), "movl\t$a, $dst">;
def : Pat<(i8 (trunc shifted)), (EXTRACT_SUBREG (W_result $a), sub_8bit_hi)>;
