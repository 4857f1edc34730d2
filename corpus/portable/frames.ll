; Stack arguments, allocas, realignment and results in memory.

define i64 @many_arguments(i8 signext %a, i64 %b, i16 zeroext %c, i64 %d, i32 %e, i64 %f, i8 zeroext %g, i64 %h) {
  %x = sext i8 %a to i64
  %y = zext i8 %g to i64
  %s = add i64 %x, %h
  %t = xor i64 %s, %f
  %r = sub i64 %t, %y
  ret i64 %r
}

define i32 @local_table(i32 %a, i32 %b, i32 %i) {
  %table = alloca [2 x i32]
  %second = getelementptr inbounds [2 x i32], ptr %table, i32 0, i32 1
  store i32 %a, ptr %table
  store i32 %b, ptr %second
  %chosen = getelementptr inbounds [2 x i32], ptr %table, i32 0, i32 %i
  %r = load i32, ptr %chosen
  ret i32 %r
}

define i8 @realigned(i32 %x, i32 %i) {
  %slot = alloca i32, align 64
  store i32 %x, ptr %slot, align 64
  %index = and i32 %i, 3
  %byte = getelementptr i8, ptr %slot, i32 %index
  %r = load i8, ptr %byte
  ret i8 %r
}

define void @local_or_outside(ptr %p, i1 zeroext %is_local, i32 %x) {
  %slot = alloca i32
  store i32 7, ptr %slot
  %target = select i1 %is_local, ptr %slot, ptr %p
  store i32 %x, ptr %target
  %v = load i32, ptr %slot
  %next = getelementptr i32, ptr %p, i32 1
  store i32 %v, ptr %next
  ret void
}

define [5 x i32] @hidden_buffer(i32 %a, i32 %b) {
  %first = insertvalue [5 x i32] zeroinitializer, i32 %a, 1
  %r = insertvalue [5 x i32] %first, i32 %b, 4
  ret [5 x i32] %r
}

define void @named_buffer(ptr noalias sret({i32, i32}) align 4 %out, ptr %p) {
  store i32 1, ptr %out
  %v = load i32, ptr %p
  %second = getelementptr inbounds i8, ptr %out, i32 4
  store i32 %v, ptr %second
  ret void
}

define i32 @reordered(ptr noalias %p, ptr noalias %q) {
  %before = load i32, ptr %q
  store i32 3, ptr %p
  %after = load i32, ptr %q
  %r = add i32 %before, %after
  ret i32 %r
}
