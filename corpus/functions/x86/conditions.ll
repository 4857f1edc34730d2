; Comparisons and selections.
target triple = "x86_64-unknown-linux-gnu"

define zeroext i1 @in_range(i32 %x) {
  %t = add i32 %x, -10
  %r = icmp ult i32 %t, 90
  ret i1 %r
}

define i64 @larger(i64 %a, i64 %b) {
  %c = icmp sgt i64 %a, %b
  %r = select i1 %c, i64 %a, i64 %b
  ret i64 %r
}
