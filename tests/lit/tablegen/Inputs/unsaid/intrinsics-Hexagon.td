// These intrinsics take any constant, though the assembler's `cmp.ge` has eight bits.
def Greater : I<(outs PredRegs:$d), (ins IntRegs:$a, i32imm:$b), "$d = cmp.gt($a,#$b)">;
def Above : I<(outs PredRegs:$d), (ins IntRegs:$a, i32imm:$b), "$d = cmp.gtu($a,#$b)">;
class Transfer : I<(outs IntRegs:$d), (ins PredRegs:$a), "$d = $a">;
def R_above : Transfer;
def W_lowest : Transfer;
def W_byte : Transfer;

class Less<string mask> : SDNodeXForm<timm,
  "return CurDAG->getTargetConstant((N->getZExtValue() - 1) & " # mask # ", SDLoc(N), MVT::i32);">;
def less : Less<"0xffffffff">;
def less_in_a_byte : Less<"0xff">;
def nonzero : TImmLeaf<i32, [{ return Imm != 0; }]>;
def positive : TImmLeaf<i32, [{ return Imm > 0; }]>;
def : Pat<(int_hexagon_C2_cmpgeui IntRegs:$a, nonzero:$i), (R_above (Above $a, (less $i)))>;
def : Pat<(int_hexagon_C2_cmpgei IntRegs:$a, timm:$i), (W_lowest (Greater $a, (less $i)))>;
def : Pat<(int_hexagon_C2_cmpgeui IntRegs:$a, positive:$i), (W_byte (Above $a, (less_in_a_byte $i)))>;
