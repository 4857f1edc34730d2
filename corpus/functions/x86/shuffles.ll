; Shuffles within 128 bits.
target triple = "x86_64-unknown-linux-gnu"

define <4 x i32> @interleaved(<4 x i32> %a, <4 x i32> %b) #0 {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  ret <4 x i32> %r
}

define <8 x i16> @scattered(<8 x i16> %a) #0 {
  %r = shufflevector <8 x i16> %a, <8 x i16> zeroinitializer, <8 x i32> <i32 6, i32 8, i32 1, i32 poison, i32 0, i32 7, i32 8, i32 3>
  ret <8 x i16> %r
}

attributes #0 = { "target-features"="+ssse3" }
