; Narrowing, joining and splitting.
target triple = "x86_64-unknown-linux-gnu"

define <8 x i16> @narrowed(<8 x i32> %v) #0 {
  %r = trunc <8 x i32> %v to <8 x i16>
  ret <8 x i16> %r
}

define <4 x i64> @joined(<2 x i64> %a, <2 x i64> %b) #0 {
  %r = shufflevector <2 x i64> %a, <2 x i64> %b, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x i64> %r
}

attributes #0 = { "target-features"="+avx2" }
