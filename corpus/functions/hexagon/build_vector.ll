; Vectors from scalars.
target triple = "hexagon-unknown-linux-musl"

define <4 x i16> @from_halfwords(i16 %a, i16 %b) #0 {
  %v = insertelement <4 x i16> <i16 1, i16 2, i16 3, i16 4>, i16 %a, i32 0
  %r = insertelement <4 x i16> %v, i16 %b, i32 3
  ret <4 x i16> %r
}

define <32 x i32> @replace_lane(<32 x i32> %v, i32 %x) #0 {
  %r = insertelement <32 x i32> %v, i32 %x, i32 9
  ret <32 x i32> %r
}

attributes #0 = { "target-cpu"="hexagonv66" "target-features"="+hvxv66,+hvx-length128b" }
