; Fields of bits, and their order.
target triple = "armv7a-unknown-linux-gnueabihf"

define signext i16 @signed_field(i32 %x) {
  %t = shl i32 %x, 9
  %s = ashr i32 %t, 21
  %r = trunc i32 %s to i16
  ret i16 %r
}

define i32 @insert_field(i32 %x, i32 %y) {
  %k = and i32 %x, -4081
  %s = shl i32 %y, 4
  %f = and i32 %s, 4080
  %r = or i32 %k, %f
  ret i32 %r
}

define i32 @reverse_bits(i32 %x) {
  %r = call i32 @llvm.bitreverse.i32(i32 %x)
  ret i32 %r
}
