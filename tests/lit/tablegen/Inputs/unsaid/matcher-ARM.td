// The order in `set` says which output is which result.
class Long<string text, dag pattern>
    : I<(outs GPR:$x, GPR:$y), (ins GPR:$a, GPR:$b), text, [pattern]>, Requires<[HasV7]>;
defvar product = (umullohi GPR:$a, GPR:$b);
def R_ordered : Long<"umull${p}\t$x, $y, $a, $b", (set GPR:$x, GPR:$y, product)>;
def R_exchanged : Long<"umull${p}\t$y, $x, $a, $b", (set GPR:$y, GPR:$x, product)>;
def W_exchanged : Long<"umull${p}\t$x, $y, $a, $b", (set GPR:$y, GPR:$x, product)>;

// The matcher does not check which result of a node an operand is.
def W_either : I<(outs GPR:$d), (ins GPR:$a, GPR:$b, GPR:$c), "mla${p}\t$d, $a, $b, $c">;
def : Pat<(add product, GPR:$c), (W_either $a, $b, $c)>, Requires<[HasV7]>;

// What is written with a name says how many of a complex pattern's operands it stands for.
foreach name = ["R_whole", "W_first"] in
def name : I<(outs GPR:$d), (ins GPR:$a, shifted:$b), "sub\t$d, $a, $b"> {
  let InOperandList = (ins GPR:$a, shifted:$b);
}
def : Pat<(sub GPR:$a, shifted:$b), (R_whole $a, shifted:$b)>;
def : Pat<(sub GPR:$a, shifted:$b), (W_first $a, $b, 10)>;

// Only a predicate keeps `ld` from matching a load that adds an offset.
multiclass Load<string also> {
  def _node : PatFrag<(ops node:$at), (ld node:$at),
                      "return cast<LoadSDNode>(N)->getExtensionType() == ISD::NON_EXTLOAD" # also # ";">;
  def "" : I<(outs GPR:$d), (ins GPR:$at), "ldr${p}\t$d, [$at]"> { let mayLoad = 1; }
  def : Pat<(sub (i32 (!cast<PatFrag>(NAME # "_node") i32:$at)), 0), (!cast<Instruction>(NAME) $at)>, Requires<[HasV7]>;
}
defm R_load : Load<" && cast<LoadSDNode>(N)->isUnindexed()">;
defm W_load : Load<"">;

// The alignment of an address is that of its access, so it cannot go with another base.
def aligned : Operand<i32>, ComplexPattern<i32, 2, "SelectAddrMode6"> {
  let PrintMethod = "printAddrMode6Operand";
  let MIOperandInfo = (ops GPR, i32imm);
}
let mayLoad = 1 in
foreach name = ["R_aligned", "W_aligned"] in
def name : I<(outs DPR:$d), (ins aligned:$at), "vld1${p}.32\t\\{$d\\}, $at">;
def doubled : SDNodeXForm<imm, [{ return CurDAG->getTargetConstant(2 * N->getZExtValue(), SDLoc(N), MVT::i32); }]>;
def : Pat<(v2i32 (load aligned:$at)), (R_aligned aligned:$at)>;
def : Pat<(v2i32 (load (aligned GPR:$b, i32imm:$n))), (W_aligned $b, (doubled $n))>;

// Where a name comes again, its complex pattern is not run.
def like_sum : ComplexPattern<i32, 1, "SelectAddLikeOr">;
def either : SDNode<"ISD::OR", SDTIntBinOp>;
foreach name = ["R_disjoint", "W_repeated"] in
def name : I<(outs GPR:$d), (ins GPR:$a, GPR:$b), "add${p}\t$d, $a, $b">;
def : Pat<(either like_sum:$a, GPR:$b), (R_disjoint $a, $b)>;
def : Pat<(either (either like_sum:$a, GPR:$b), like_sum:$a), (W_repeated $a, (R_disjoint $a, $b))>;
