; Shifts of lanes.
target triple = "armv7a-unknown-linux-gnueabihf"

define <4 x i32> @each_by_its_own(<4 x i32> %v, <4 x i32> %n) #0 {
  %r = ashr <4 x i32> %v, %n
  ret <4 x i32> %r
}

define <8 x i8> @shift_and_insert(<8 x i8> %a, <8 x i8> %b) #0 {
  %r = call <8 x i8> @llvm.arm.neon.vshiftins.v8i8(<8 x i8> %a, <8 x i8> %b, <8 x i8> splat (i8 3))
  ret <8 x i8> %r
}

attributes #0 = { "target-features"="+neon" }
