// The packets are made from this record, before it becomes an instruction with eight bits for the factor's size.
def m32_0Imm : Operand<i32>;
def M2_mpysmi : I<(outs IntRegs:$d), (ins IntRegs:$a, m32_0Imm:$i), "$d = mpyi($a,#$i)"> {
  let isPseudo = 1;
  bit isExtendable = 1;
  int opExtendable = 2;
  bit isExtentSigned = 1;
  int opExtentBits = 9;
}
def not_lowest : ImmLeaf<i32, [{ return Imm != -256; }]>;
def : Pat<(mul IntRegs:$a, not_lowest:$i), (M2_mpysmi $a, imm:$i)>;
def : Pat<(int_hexagon_M2_mpysmi IntRegs:$a, timm:$i), (M2_mpysmi $a, timm:$i)>;
