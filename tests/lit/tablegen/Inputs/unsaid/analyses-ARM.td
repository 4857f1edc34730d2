// The operands have no bit in common only if neither is poison.
def like_sum : ComplexPattern<i32, 1, "SelectAddLikeOr">;
def either : SDNode<"ISD::OR", SDTIntBinOp>;
def ONE : I<(outs GPR:$d), (ins), "mov${p}\t$d, #1">;
foreach name = ["R_like_sum", "W_like_sum"] in
def name : I<(outs GPR:$d), (ins GPR:$a, GPR:$b), "add${p}\t$d, $a, $b">;
def : Pat<(either like_sum:$a, GPR:$b), (R_like_sum $a, $b)>;
def : Pat<(either (freeze (either like_sum:$a, 1)), 1), (W_like_sum $a, (ONE))>;
