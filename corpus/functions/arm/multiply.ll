; Products, accumulation and division.
target triple = "armv7a-unknown-linux-gnueabihf"

define i64 @accumulate(i64 %s, i32 %a, i32 %b) #0 {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %p = mul i64 %x, %y
  %r = add i64 %s, %p
  ret i64 %r
}

define i32 @remainder(i32 %a, i32 %b) #0 {
  %r = urem i32 %a, %b
  ret i32 %r
}

attributes #0 = { "target-features"="+hwdiv-arm" }
