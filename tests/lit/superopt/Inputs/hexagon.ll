target triple = "hexagon"

define <64 x i16> @splat(i16 %x) #0 {
  %one = insertelement <64 x i16> poison, i16 %x, i32 0
  %r = shufflevector <64 x i16> %one, <64 x i16> poison, <64 x i32> zeroinitializer
  ret <64 x i16> %r
}

attributes #0 = { "target-cpu"="hexagonv60" "target-features"="+hvxv60,+hvx-length128b" }
