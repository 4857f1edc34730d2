; Constants, extensions and copies through memory.
target triple = "x86_64-unknown-linux-gnu"

define i64 @large_constant() {
  ret i64 81985529216486895
}

define i64 @extend_loaded(ptr %p) {
  %v = load i8, ptr %p
  %r = sext i8 %v to i64
  ret i64 %r
}

define void @exchange(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  store i32 %b, ptr %p
  store i32 %a, ptr %q
  ret void
}
