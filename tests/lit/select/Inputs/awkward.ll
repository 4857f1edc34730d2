@table = external global [8 x i32]

define signext i7 @narrow(i7 signext %a, i7 zeroext %b) {
  %t = ashr i7 %a, 2
  %r = call i7 @llvm.umax.i7(i7 %t, i7 %b)
  ret i7 %r
}

define void @wide(ptr %p, ptr %q) {
  %a = load i96, ptr %p, align 8
  %b = load i96, ptr %q, align 8
  %t = xor i96 %a, %b
  %r = lshr i96 %t, 37
  store i96 %r, ptr %p, align 8
  ret void
}

define void @split(ptr %p, ptr %q) {
  %a = load <12 x i32>, ptr %p, align 8
  %b = load <12 x i32>, ptr %q, align 8
  %c = icmp ult <12 x i32> %a, %b
  %r = select <12 x i1> %c, <12 x i32> %b, <12 x i32> zeroinitializer
  store <12 x i32> %r, ptr %p, align 8
  ret void
}

define void @widened(ptr %p) {
  %a = load <3 x i8>, ptr %p, align 4
  %t = shufflevector <3 x i8> %a, <3 x i8> poison, <3 x i32> <i32 2, i32 0, i32 1>
  %r = sub <3 x i8> %t, %a
  store <3 x i8> %r, ptr %p, align 4
  ret void
}

define i32 @cases(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %other [ i32 1, label %done
                                i32 7, label %seven ]
seven:
  %doubled = shl i32 %y, 1
  br label %done
other:
  br label %done
done:
  %r = phi i32 [ %y, %entry ], [ %doubled, %seven ], [ 9, %other ]
  ret i32 %r
}

define i32 @many(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i16 signext %h) {
  %local = alloca i32
  store i32 %g, ptr %local
  %back = load i32, ptr %local
  %wide = sext i16 %h to i32
  %t = sub i32 %back, %wide
  %r = xor i32 %t, %a
  ret i32 %r
}

define i32 @look_up(i32 %i) {
  %index = and i32 %i, 7
  %at = getelementptr [8 x i32], ptr @table, i32 0, i32 %index
  %r = load i32, ptr %at
  ret i32 %r
}

define void @clear(ptr %p) {
  store float 0.0, ptr %p
  ret void
}

define { i32, i1 } @checked(i32 %a, i32 %b) {
  %r = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  ret { i32, i1 } %r
}
