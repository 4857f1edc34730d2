; Arithmetic on vectors and pairs.
target triple = "hexagon-unknown-linux-musl"

define <128 x i8> @saturating_sum(<128 x i8> %a, <128 x i8> %b) #0 {
  %r = call <128 x i8> @llvm.uadd.sat.v128i8(<128 x i8> %a, <128 x i8> %b)
  ret <128 x i8> %r
}

define <64 x i32> @difference_of_pairs(<64 x i32> %a, <64 x i32> %b) #0 {
  %r = sub <64 x i32> %a, %b
  ret <64 x i32> %r
}

attributes #0 = { "target-cpu"="hexagonv66" "target-features"="+hvxv66,+hvx-length128b" }
