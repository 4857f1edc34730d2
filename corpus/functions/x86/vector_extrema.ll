; Minimum, maximum and magnitude.
target triple = "x86_64-unknown-linux-gnu"

define <4 x i32> @clamped(<4 x i32> %v) #0 {
  %t = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %v, <4 x i32> splat (i32 -128))
  %r = call <4 x i32> @llvm.smin.v4i32(<4 x i32> %t, <4 x i32> splat (i32 127))
  ret <4 x i32> %r
}

define <8 x i16> @magnitudes(<8 x i16> %v) #0 {
  %r = call <8 x i16> @llvm.abs.v8i16(<8 x i16> %v, i1 false)
  ret <8 x i16> %r
}

attributes #0 = { "target-features"="+sse4.1" }
