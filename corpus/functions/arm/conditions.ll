; Conditional execution.
target triple = "armv7a-unknown-linux-gnueabihf"

define i32 @magnitude(i32 %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 false)
  ret i32 %r
}

define zeroext i1 @is_less(i64 %a, i64 %b) {
  %r = icmp slt i64 %a, %b
  ret i1 %r
}
