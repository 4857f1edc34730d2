// Each W_ pattern is wrong for a node that the backend makes, and each R_ pattern is its right neighbour.

// Under a scalar load, the address is rounded down by less than a vector.
def rounded : SDNode<"HexagonISD::VALIGNADDR", SDTIntUnaryOp>;
def ROUND : I<(outs IntRegs:$d), (ins IntRegs:$a), "$d = and($a,#-64)">;
let mayLoad = 1 in {
  def W_rounded : I<(outs IntRegs:$d), (ins IntRegs:$a), "$d = memw($a+#0)">;
  def R_rounded : I<(outs HvxVR:$d), (ins IntRegs:$a), "$d = vmem($a+#0)">;
}
def : Pat<(i32 (load (rounded IntRegs:$a))), (W_rounded (ROUND $a))>;
def : Pat<(v32i32 (load (rounded IntRegs:$a))), (R_rounded $a)>, Requires<[UseLongVectors]>;

// Nothing expands the first two, since their records do not ask for it.
def PS_true : I<(outs PredRegs:$d), (ins), "">;
let isPseudo = 1 in {
  def PS_vsplatrw : I<(outs HvxVR:$d), (ins IntRegs:$a), "">;
  def PS_false : I<(outs PredRegs:$d), (ins), "">;
}
def : Pat<(i1 -1), (PS_true)>;
def : Pat<(v32i32 (splat_vector IntRegs:$a)), (PS_vsplatrw $a)>, Requires<[UseLongVectors]>;
def : Pat<(i1 0), (PS_false)>;
