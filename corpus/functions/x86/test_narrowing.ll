; Tests of a few bits of a wide value.
target triple = "x86_64-unknown-linux-gnu"

define zeroext i1 @has_flag(i64 %x) {
  %t = and i64 %x, 2048
  %r = icmp ne i64 %t, 0
  ret i1 %r
}

define zeroext i1 @has_flag_in_memory(ptr %p) {
  %x = load i32, ptr %p
  %t = and i32 %x, 8388608
  %r = icmp eq i32 %t, 0
  ret i1 %r
}
