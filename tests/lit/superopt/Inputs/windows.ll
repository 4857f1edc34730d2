target triple = "x86_64-unknown-linux-gnu"

define void @sum_in_memory(ptr %p, i32 %y) {
  %x = load i32, ptr %p
  %both = and i32 %x, %y
  %differing = xor i32 %x, %y
  %carries = shl i32 %both, 1
  %sum = add i32 %differing, %carries
  store i32 %sum, ptr %p
  ret void
}

define i32 @loop(i32 %n) {
entry:
  br label %again
again:
  %i = phi i32 [ %n, %entry ], [ %next, %again ]
  %next = lshr i32 %i, 1
  %is_odd = trunc i32 %next to i1
  br i1 %is_odd, label %done, label %again
done:
  ret i32 %next
}
