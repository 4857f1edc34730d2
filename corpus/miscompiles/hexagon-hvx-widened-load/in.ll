target triple = "hexagon-unknown-linux-musl"

define void @f(ptr %from, ptr %to) #0 {
  %halves = load <32 x i16>, ptr %from, align 64
  %wide = zext <32 x i16> %halves to <32 x i32>
  store <32 x i32> %wide, ptr %to, align 128
  ret void
}

attributes #0 = { nounwind "target-cpu"="hexagonv66" "target-features"="+hvxv66,+hvx-length128b" }
