; Sums with shifted operands, carries and large constants.
target triple = "armv7a-unknown-linux-gnueabihf"

define i32 @sum_with_shift(i32 %a, i32 %b) {
  %s = lshr i32 %b, 5
  %r = sub i32 %s, %a
  ret i32 %r
}

define i64 @wide_sum(i32 %a, i64 %b, i64 %c) {
  %r = add i64 %b, %c
  ret i64 %r
}

define i32 @with_large_constant(i32 %a) {
  %r = xor i32 %a, 305419896
  ret i32 %r
}
