; Extensions of lanes.
target triple = "x86_64-unknown-linux-gnu"

define <8 x i32> @from_bytes(ptr %p) #0 {
  %v = load <8 x i8>, ptr %p, align 1
  %r = zext <8 x i8> %v to <8 x i32>
  ret <8 x i32> %r
}

define <4 x i64> @from_halfwords(<4 x i16> %v) #0 {
  %r = sext <4 x i16> %v to <4 x i64>
  ret <4 x i64> %r
}

attributes #0 = { "target-features"="+avx2" }
