; Fields of bits.
target triple = "x86_64-unknown-linux-gnu"

define i32 @extract_field(i32 %x) #0 {
  %t = lshr i32 %x, 7
  %r = and i32 %t, 1023
  ret i32 %r
}

define i64 @keep_low_bits(i64 %x, i64 %n) #0 {
  %o = shl i64 1, %n
  %m = add i64 %o, -1
  %r = and i64 %x, %m
  ret i64 %r
}

attributes #0 = { "target-features"="+bmi,+bmi2" }
