target triple = "armv7a-unknown-linux-gnueabihf"

define i32 @f(i32 %upper, i32 %word) #0 {
  %kept = and i32 %upper, -65536
  %down = ashr i32 %word, 20
  %res = or i32 %down, %kept
  ret i32 %res
}

attributes #0 = { nounwind }
