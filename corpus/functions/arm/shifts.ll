; Shifts and rotations.
target triple = "armv7a-unknown-linux-gnueabihf"

define i64 @wide_shift(i64 %x, i64 %n) {
  %r = lshr i64 %x, %n
  ret i64 %r
}

define i32 @rotate(i32 %x, i32 %n) {
  %r = call i32 @llvm.fshr.i32(i32 %x, i32 %x, i32 %n)
  ret i32 %r
}
