target triple = "hexagon-unknown-linux-musl"

define float @f(float %x, float %y) #0 {
  %above = fcmp ogt float %x, %y
  %res = select i1 %above, float %x, float %y
  ret float %res
}

attributes #0 = { nounwind "target-cpu"="hexagonv66" }
