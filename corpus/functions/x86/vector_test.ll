; Tests for common bits.
target triple = "x86_64-unknown-linux-gnu"

define i8 @share_bits(<8 x i32> %a, <8 x i32> %b) #0 {
  %t = and <8 x i32> %a, %b
  %m = icmp ne <8 x i32> %t, zeroinitializer
  %r = bitcast <8 x i1> %m to i8
  ret i8 %r
}

define zeroext i1 @is_all_zero(<2 x i64> %v) #0 {
  %x = bitcast <2 x i64> %v to i128
  %r = icmp eq i128 %x, 0
  ret i1 %r
}

attributes #0 = { "target-features"="+avx512vl" }
