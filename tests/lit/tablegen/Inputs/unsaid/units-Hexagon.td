// The field of W_offset has the wrong bits of its immediate.
def s11_2Imm : Operand<i32>;
class Load : I<(outs IntRegs:$d), (ins IntRegs:$a, s11_2Imm:$i), "$d = memw($a+#$i)"> {
  let mayLoad = 1;
  bits<13> i;
  field bits<32> Inst;
}
def R_offset : Load { let Inst{10-0} = i{12-2}; }
def W_offset : Load { let Inst{10-0} = i{11-1}; }
def : Pat<(i32 (load (add i32:$a, 8))), (R_offset $a, 8)>;
def : Pat<(i32 (load (add i32:$a, 8))), (W_offset $a, 8)>;
