; Fields and counts of bits.
target triple = "hexagon-unknown-linux-musl"

define i32 @extract_field(i32 %x) {
  %t = lshr i32 %x, 11
  %r = and i32 %t, 63
  ret i32 %r
}

define i64 @leading_zeros(i64 %x) {
  %r = call i64 @llvm.ctlz.i64(i64 %x, i1 false)
  ret i64 %r
}
