; The dot product of two rows of 16-bit samples, in four running sums. `groups` counts fours, and is not zero.
define i32 @dot_product(ptr %a, ptr %b, i32 %groups) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sums = phi <4 x i32> [ zeroinitializer, %entry ], [ %more, %loop ]
  %at_a = getelementptr <4 x i16>, ptr %a, i32 %i
  %at_b = getelementptr <4 x i16>, ptr %b, i32 %i
  %x = load <4 x i16>, ptr %at_a, align 8
  %y = load <4 x i16>, ptr %at_b, align 8
  %wide_x = sext <4 x i16> %x to <4 x i32>
  %wide_y = sext <4 x i16> %y to <4 x i32>
  %products = mul <4 x i32> %wide_x, %wide_y
  %more = add <4 x i32> %sums, %products
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, %groups
  br i1 %goes_on, label %loop, label %done

done:
  %total = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %more)
  ret i32 %total
}
