; Splats.
target triple = "hexagon-unknown-linux-musl"

define <64 x i16> @of_halfword(i16 %x) #0 {
  %v = insertelement <64 x i16> poison, i16 %x, i32 0
  %r = shufflevector <64 x i16> %v, <64 x i16> poison, <64 x i32> zeroinitializer
  ret <64 x i16> %r
}

define <128 x i8> @of_constant() #0 {
  ret <128 x i8> splat (i8 93)
}

attributes #0 = { "target-cpu"="hexagonv66" "target-features"="+hvxv66,+hvx-length128b" }
