; Sums, saturation and averages.
target triple = "x86_64-unknown-linux-gnu"

define <16 x i16> @saturating_sum(<16 x i16> %a, <16 x i16> %b) #0 {
  %r = call <16 x i16> @llvm.sadd.sat.v16i16(<16 x i16> %a, <16 x i16> %b)
  ret <16 x i16> %r
}

define <16 x i32> @split_difference(<16 x i32> %a, <16 x i32> %b) #0 {
  %r = sub <16 x i32> %a, %b
  ret <16 x i32> %r
}

define <3 x i32> @widened_sum(<3 x i32> %a, <3 x i32> %b) #0 {
  %r = add <3 x i32> %a, %b
  ret <3 x i32> %r
}

attributes #0 = { "target-features"="+avx2" }
