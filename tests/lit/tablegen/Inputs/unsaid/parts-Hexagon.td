// The printer expands these by their opcodes, whatever their text says.
let isPseudo = 1 in {
  def A2_zxtb : I<(outs IntRegs:$d), (ins IntRegs:$a), "$d = zxth($a)">;
  def A2_tfrp : I<(outs DoubleRegs:$d), (ins DoubleRegs:$a), "$d = $a">;
}
def : Pat<(and IntRegs:$a, 0xffff), (A2_zxtb $a)>;
def : Pat<(or DoubleRegs:$a, DoubleRegs:$a), (A2_tfrp $a)>;

// The helper also takes two bytes that are each extended to a halfword.
def Halves : RegisterClass<"Hexagon", [v2i16], 32, (add R0, R1)>;
def small_halves : PatLeaf<(v2i16 Halves:$a), [{ return isPositiveHalfWord(N); }]>;
def small_word : PatLeaf<(i32 IntRegs:$a), [{ return isPositiveHalfWord(N); }]>;
def W_halves : I<(outs IntRegs:$d), (ins Halves:$a), "$d = sxth($a)">;
def R_word : I<(outs IntRegs:$d), (ins IntRegs:$a), "$d = sxth($a)">;
def : Pat<(i32 (bitconvert small_halves:$a)), (W_halves $a)>;
def : Pat<(or small_word:$a, 0), (R_word $a)>;
