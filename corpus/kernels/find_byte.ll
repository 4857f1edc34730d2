; The place of the first such byte among `length`, or -1.
define i32 @find_byte(ptr %bytes, i32 %length, i8 zeroext %wanted) {
entry:
  br label %test

test:
  %i = phi i32 [ 0, %entry ], [ %next, %look ]
  %is_past = icmp uge i32 %i, %length
  br i1 %is_past, label %done, label %look

look:
  %at = getelementptr i8, ptr %bytes, i32 %i
  %byte = load i8, ptr %at
  %next = add i32 %i, 1
  %is_found = icmp eq i8 %byte, %wanted
  br i1 %is_found, label %done, label %test

done:
  %place = phi i32 [ -1, %test ], [ %i, %look ]
  ret i32 %place
}
