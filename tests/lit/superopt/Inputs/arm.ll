target triple = "armv7a-unknown-linux-gnueabihf"

define <8 x i8> @rounded_high_half(<8 x i16> %a, <8 x i16> %b) "target-features"="+neon" {
  %sum = add <8 x i16> %a, %b
  %rounded = add <8 x i16> %sum, splat (i16 128)
  %high = lshr <8 x i16> %rounded, splat (i16 8)
  %r = trunc <8 x i16> %high to <8 x i8>
  ret <8 x i8> %r
}

define <8 x i16> @shift_and_insert(<8 x i16> %a, <8 x i16> %b) "target-features"="+neon" {
  %shifted = shl <8 x i16> %b, splat (i16 5)
  %kept = and <8 x i16> %a, splat (i16 31)
  %r = or <8 x i16> %shifted, %kept
  ret <8 x i16> %r
}
