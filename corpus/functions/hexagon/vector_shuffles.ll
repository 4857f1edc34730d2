; Packing and unpacking.
target triple = "hexagon-unknown-linux-musl"

define <64 x i16> @narrowed(<64 x i32> %v) #0 {
  %r = trunc <64 x i32> %v to <64 x i16>
  ret <64 x i16> %r
}

define <64 x i32> @widened(<64 x i16> %v) #0 {
  %r = zext <64 x i16> %v to <64 x i32>
  ret <64 x i32> %r
}

attributes #0 = { "target-cpu"="hexagonv66" "target-features"="+hvxv66,+hvx-length128b" }
