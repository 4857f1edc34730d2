; Scalar predicates.
target triple = "hexagon-unknown-linux-musl"

define i32 @both(i32 %a, i32 %b, i32 %c) {
  %p = icmp sgt i32 %a, %b
  %q = icmp ult i32 %c, 100
  %m = and i1 %p, %q
  %r = select i1 %m, i32 %a, i32 %c
  ret i32 %r
}

define <4 x i16> @select_lanes(<4 x i16> %a, <4 x i16> %b) {
  %m = icmp ugt <4 x i16> %a, %b
  %r = select <4 x i1> %m, <4 x i16> %a, <4 x i16> %b
  ret <4 x i16> %r
}
