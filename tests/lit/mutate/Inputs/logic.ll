target triple = "x86_64-unknown-linux-gnu"

define i32 @both(i32 %a, i32 %b) {
  %r = and i32 %a, %b
  ret i32 %r
}

define i32 @either(i32 %a, i32 %b) {
  %r = or i32 %a, %b
  ret i32 %r
}
