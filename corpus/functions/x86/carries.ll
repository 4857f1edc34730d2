; Sums that carry from one word to the next.
target triple = "x86_64-unknown-linux-gnu"

define i128 @wide_sum(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}

define {i32, i1} @checked_difference(i32 %a, i32 %b) {
  %r = call {i32, i1} @llvm.ssub.with.overflow.i32(i32 %a, i32 %b)
  ret {i32, i1} %r
}

define i256 @wide_difference(i256 %a, i256 %b) {
  %r = sub i256 %a, %b
  ret i256 %r
}
