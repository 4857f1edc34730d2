; Adds one image to another with saturation, sixteen bytes at a time. Each row is `stride` bytes after the last.
define void @blend(ptr %image, ptr %light, i32 %width, i32 %height, i32 %stride) {
entry:
  %is_empty = icmp eq i32 %height, 0
  br i1 %is_empty, label %done, label %row

row:
  %y = phi i32 [ 0, %entry ], [ %next_y, %row_end ]
  %start = mul i32 %y, %stride
  %end = add i32 %start, %width
  br label %test

test:
  %x = phi i32 [ %start, %row ], [ %next_x, %pixels ]
  %is_inside = icmp slt i32 %x, %end
  br i1 %is_inside, label %pixels, label %row_end

pixels:
  %to = getelementptr i8, ptr %image, i32 %x
  %from = getelementptr i8, ptr %light, i32 %x
  %old = load <16 x i8>, ptr %to, align 8
  %extra = load <16 x i8>, ptr %from, align 8
  %new = call <16 x i8> @llvm.uadd.sat.v16i8(<16 x i8> %old, <16 x i8> %extra)
  store <16 x i8> %new, ptr %to, align 8
  %next_x = add i32 %x, 16
  br label %test

row_end:
  %next_y = add i32 %y, 1
  %has_rows = icmp ult i32 %next_y, %height
  br i1 %has_rows, label %row, label %done

done:
  ret void
}
