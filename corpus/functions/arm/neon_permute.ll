; Permutations.
target triple = "armv7a-unknown-linux-gnueabihf"

define <4 x i16> @window(<4 x i16> %a, <4 x i16> %b) #0 {
  %r = shufflevector <4 x i16> %a, <4 x i16> %b, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i16> %r
}

define <8 x i8> @by_table(<8 x i8> %a) #0 {
  %r = shufflevector <8 x i8> %a, <8 x i8> poison, <8 x i32> <i32 5, i32 0, i32 0, i32 7, i32 2, i32 6, i32 1, i32 4>
  ret <8 x i8> %r
}

attributes #0 = { "target-features"="+neon" }
