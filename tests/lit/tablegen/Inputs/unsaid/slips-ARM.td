// No subregister has the number 0, so dsub_0 is 1.
multiclass Lane<string first> {
  def "" : I<(outs GPR:$d), (ins DPR:$a, lane:$i), "vmov${p}.u16\t$d, $a$i">;
  def _half : SDNodeXForm<imm, "return CurDAG->getTargetConstant(" # first #
                               " + N->getZExtValue() / 4, SDLoc(N), MVT::i32);">;
  def : Pat<(ARMvgetlaneu v8i16:$a, imm:$i),
            (!cast<Instruction>(NAME) (v4i16 (EXTRACT_SUBREG $a, (!cast<SDNodeXForm>(NAME # "_half") imm:$i))),
                                      (lane_in_half imm:$i))>, Requires<[HasNEON]>;
}
defm R_named : Lane<"ARM::dsub_0">;
defm R_numbered : Lane<"1">;
defm W_numbered : Lane<"0">;

// Only a predicate keeps `st` from matching a store that also gives its next address.
multiclass Store<string also> {
  def _node : PatFrag<(ops node:$v, node:$at), (st node:$v, node:$at),
                      "return !cast<StoreSDNode>(N)->isTruncatingStore()" # also # ";">;
  def "" : I<(outs), (ins GPR:$v, GPR:$at), "str${p}\t$v, [$at]",
             [(!cast<PatFrag>(NAME # "_node") i32:$v, i32:$at)]>, Requires<[HasV7]>;
}
defm R_store : Store<" && cast<StoreSDNode>(N)->isUnindexed()">;
defm W_store : Store<"">;

// A store that writes its base back must not store that register.
class Stepping<string early>
    : I<(outs GPR:$next), (ins GPR:$v, GPR:$at), "str${p}\t$v, [$at, #4]!",
        [(set GPR:$next, (pre_store i32:$v, i32:$at, 4))]>, Requires<[HasV7]> {
  let Constraints = "$at = $next,@earlyclobber " # early;
}
def R_step : Stepping<"$next">;
def W_step : Stepping<"$v">;
