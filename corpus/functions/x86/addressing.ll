; Address arithmetic that folds into lea and into operands.
target triple = "x86_64-unknown-linux-gnu"

define i64 @scaled_sum(i64 %a, i64 %b) {
  %s = shl i64 %b, 3
  %t = add i64 %a, %s
  %r = add i64 %t, 40
  ret i64 %r
}

define i32 @field_of_element(ptr %p, i64 %i) {
  %q = getelementptr inbounds {i32, i32}, ptr %p, i64 %i, i32 1
  %r = load i32, ptr %q
  ret i32 %r
}

define void @bump_element(ptr %p, i32 %i) {
  %q = getelementptr i16, ptr %p, i32 %i
  %v = load i16, ptr %q
  %w = add i16 %v, 1
  store i16 %w, ptr %q
  ret void
}
