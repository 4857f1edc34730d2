; Division by a variable and by a constant.
target triple = "x86_64-unknown-linux-gnu"

define i32 @quotient(i32 %a, i32 %b) {
  %r = sdiv i32 %a, %b
  ret i32 %r
}

define i8 @remainder_of_bytes(i8 %a, i8 %b) {
  %r = urem i8 %a, %b
  ret i8 %r
}

define i16 @thirds(i16 %a) {
  %r = udiv i16 %a, 3
  ret i16 %r
}
