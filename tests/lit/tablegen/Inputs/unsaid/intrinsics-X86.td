// The test edits the records of the intrinsics that the wrong ones use.
let Predicates = [HasAVX2], mayLoad = 1 in {
  def W_unchained : I<(outs VR128:$d), (ins VR128:$mask, memory:$at), "vpmaskmovd\t$at, $mask, $d",
                      [(set VR128:$d, (int_x86_avx2_maskload_d addr:$at, v4i32:$mask))]>;
  def W_write_only : I<(outs VR128:$d), (ins VR128:$mask, memory:$at), "vmaskmovps\t$at, $mask, $d",
                       [(set VR128:$d, (int_x86_avx_maskload_ps addr:$at, v4i32:$mask))]>;
  def R_store : I<(outs), (ins memory:$at, VR128:$mask, VR128:$v), "vmaskmovps\t$v, $mask, $at",
                  [(int_x86_avx_maskstore_ps addr:$at, v4i32:$mask, v4f32:$v)]>;
}
