target triple = "hexagon-unknown-linux-musl"

define i32 @f(i32 %fields, i32 %word) #0 {
  %middle = and i32 %fields, u0x0ffff000
  %low = and i32 %word, u0xffff
  %res = or i32 %middle, %low
  ret i32 %res
}

attributes #0 = { nounwind "target-cpu"="hexagonv66" }
