; Products and their upper halves.
target triple = "x86_64-unknown-linux-gnu"

define i32 @times_45(i32 %x) {
  %r = mul i32 %x, 45
  ret i32 %r
}

define i64 @upper_half(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %p = mul i128 %x, %y
  %h = lshr i128 %p, 64
  %r = trunc i128 %h to i64
  ret i64 %r
}
