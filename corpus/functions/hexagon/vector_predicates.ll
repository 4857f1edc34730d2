; Vector predicates.
target triple = "hexagon-unknown-linux-musl"

define <32 x i32> @select_where(<32 x i32> %a, <32 x i32> %b, <32 x i32> %c) #0 {
  %m = icmp sge <32 x i32> %a, %b
  %r = select <32 x i1> %m, <32 x i32> %c, <32 x i32> %a
  ret <32 x i32> %r
}

attributes #0 = { "target-cpu"="hexagonv66" "target-features"="+hvxv66,+hvx-length128b" }
