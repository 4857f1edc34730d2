; Comparisons that SSE2 must piece together.
target triple = "x86_64-unknown-linux-gnu"

define <4 x i1> @are_below(<4 x i32> %a, <4 x i32> %b) {
  %r = icmp ult <4 x i32> %a, %b
  ret <4 x i1> %r
}

define <2 x i64> @are_equal(<2 x i64> %a, <2 x i64> %b) {
  %c = icmp eq <2 x i64> %a, %b
  %r = sext <2 x i1> %c to <2 x i64>
  ret <2 x i64> %r
}
