; Sums that widen, narrow and round.
target triple = "armv7a-unknown-linux-gnueabihf"

define <4 x i32> @long_sum(<4 x i16> %a, <4 x i16> %b) #0 {
  %x = zext <4 x i16> %a to <4 x i32>
  %y = zext <4 x i16> %b to <4 x i32>
  %r = add <4 x i32> %x, %y
  ret <4 x i32> %r
}

define <8 x i8> @rounded_upper_halves(<8 x i16> %a, <8 x i16> %b) #0 {
  %r = call <8 x i8> @llvm.arm.neon.vraddhn.v8i8(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i8> %r
}

attributes #0 = { "target-features"="+neon" }
