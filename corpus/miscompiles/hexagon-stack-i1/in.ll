target triple = "hexagon-unknown-linux-musl"

define i32 @f(i64 %a, i64 %b, i64 %c, i1 %flag) #0 {
  %res = zext i1 %flag to i32
  ret i32 %res
}

attributes #0 = { nounwind "target-cpu"="hexagonv66" }
