; Tricks with the lowest set bit.
target triple = "x86_64-unknown-linux-gnu"

define i32 @isolate(i32 %x) #0 {
  %n = sub i32 0, %x
  %r = and i32 %x, %n
  ret i32 %r
}

define i64 @clear(i64 %x) #0 {
  %d = add i64 %x, -1
  %r = and i64 %x, %d
  ret i64 %r
}

attributes #0 = { "target-features"="+bmi" }
