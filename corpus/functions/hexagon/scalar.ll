; Arithmetic, with a constant in small data.
target triple = "hexagon-unknown-linux-musl"

define i32 @accumulate(i32 %s, i32 %a, i32 %b) {
  %p = mul i32 %a, %b
  %r = add i32 %s, %p
  ret i32 %r
}

define i64 @with_large_constant(i32 %unused, i64 %a) {
  %r = add i64 %a, 81985529216486895
  ret i64 %r
}
