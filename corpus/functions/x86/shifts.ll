; Shifts, rotations and funnels.
target triple = "x86_64-unknown-linux-gnu"

define i32 @shift_by_variable(i32 %x, i32 %n) {
  %r = ashr i32 %x, %n
  ret i32 %r
}

define i16 @rotate(i16 %x, i16 %n) {
  %r = call i16 @llvm.fshl.i16(i16 %x, i16 %x, i16 %n)
  ret i16 %r
}

define i128 @wide_shift(i128 %x, i128 %n) {
  %r = shl i128 %x, %n
  ret i128 %r
}
