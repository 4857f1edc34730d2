target triple = "hexagon-unknown-linux-musl"

define void @f(<2 x i32> %x, <2 x i32> %y, ptr %to) #0 {
  %same = icmp eq <2 x i32> %x, %y
  store <2 x i1> %same, ptr %to, align 1
  ret void
}

attributes #0 = { nounwind "target-cpu"="hexagonv66" }
