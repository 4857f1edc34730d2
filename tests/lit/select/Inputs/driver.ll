; Fills two buffers from a linear congruential generator, runs the kernels, and writes six words.
@first = global [256 x i8] zeroinitializer, align 16
@second = global [256 x i8] zeroinitializer, align 16
@results = global [6 x i32] zeroinitializer, align 4

declare i32 @checksum(ptr, i32)
declare void @blend(ptr, ptr, i32, i32, i32)
declare i32 @dot_product(ptr, ptr, i32)
declare i32 @find_byte(ptr, i32, i8 zeroext)
declare void @write_and_exit(ptr, i32)

define internal void @fill(ptr %buffer, i32 %seed) nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %state = phi i32 [ %seed, %entry ], [ %new, %loop ]
  %scaled = mul i32 %state, 1664525
  %new = add i32 %scaled, 1013904223
  %top = lshr i32 %new, 24
  %byte = trunc i32 %top to i8
  %at = getelementptr i8, ptr %buffer, i32 %i
  store i8 %byte, ptr %at
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, 256
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

define internal void @record(i32 %index, i32 %value) nounwind {
  %at = getelementptr i32, ptr @results, i32 %index
  store i32 %value, ptr %at
  ret void
}

define void @run() nounwind {
  call void @fill(ptr @first, i32 1)
  call void @fill(ptr @second, i32 2)
  %sum = call i32 @checksum(ptr @first, i32 128)
  call void @record(i32 0, i32 %sum)
  %empty = call i32 @checksum(ptr @first, i32 0)
  call void @record(i32 1, i32 %empty)
  %dot = call i32 @dot_product(ptr @first, ptr @second, i32 32)
  call void @record(i32 2, i32 %dot)
  %at = getelementptr i8, ptr @first, i32 40
  %wanted = load i8, ptr %at
  %found = call i32 @find_byte(ptr @first, i32 256, i8 zeroext %wanted)
  call void @record(i32 3, i32 %found)
  %missed = call i32 @find_byte(ptr @first, i32 3, i8 zeroext %wanted)
  call void @record(i32 4, i32 %missed)
  call void @blend(ptr @first, ptr @second, i32 48, i32 4, i32 64)
  %blended = call i32 @checksum(ptr @first, i32 128)
  call void @record(i32 5, i32 %blended)
  call void @write_and_exit(ptr @results, i32 24)
  unreachable
}
