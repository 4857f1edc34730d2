target triple = "hexagon-unknown-linux-musl"

define i32 @f(i32 %a) #0 {
  %res = call i32 @llvm.hexagon.C2.cmpgei(i32 %a, i32 -2147483648)
  ret i32 %res
}

attributes #0 = { nounwind "target-cpu"="hexagonv66" }
