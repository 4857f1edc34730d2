; Counting and reordering bits.
target triple = "x86_64-unknown-linux-gnu"

define i32 @count_ones(i32 %x) #0 {
  %r = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %r
}

define i16 @leading_zeros(i16 %x) #0 {
  %r = call i16 @llvm.ctlz.i16(i16 %x, i1 false)
  ret i16 %r
}

define i64 @trailing_zeros(i64 %x) #0 {
  %r = call i64 @llvm.cttz.i64(i64 %x, i1 false)
  ret i64 %r
}

define i32 @swap_bytes(i32 %x) #0 {
  %r = call i32 @llvm.bswap.i32(i32 %x)
  ret i32 %r
}

attributes #0 = { "target-features"="+popcnt,+lzcnt" }
