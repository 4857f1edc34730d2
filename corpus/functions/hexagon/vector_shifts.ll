; Shifts of lanes.
target triple = "hexagon-unknown-linux-musl"

define <64 x i16> @by_three(<64 x i16> %v) #0 {
  %r = ashr <64 x i16> %v, splat (i16 3)
  ret <64 x i16> %r
}

define <32 x i32> @each_by_its_own(<32 x i32> %v, <32 x i32> %n) #0 {
  %r = shl <32 x i32> %v, %n
  ret <32 x i32> %r
}

attributes #0 = { "target-cpu"="hexagonv66" "target-features"="+hvxv66,+hvx-length128b" }
