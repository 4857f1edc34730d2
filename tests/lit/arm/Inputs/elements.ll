target triple = "armebv7a-unknown-linux-gnueabihf"

define i32 @halfwords(ptr %p) #0 {
  %v = call <4 x i16> @llvm.arm.neon.vld1.v4i16.p0(ptr %p, i32 2)
  %lane = extractelement <4 x i16> %v, i32 1
  %r = zext i16 %lane to i32
  ret i32 %r
}

define i32 @bytes_for_halfwords(ptr %p) #0 {
  %v = call <4 x i16> @llvm.arm.neon.vld1.v4i16.p0(ptr %p, i32 2)
  %lane = extractelement <4 x i16> %v, i32 1
  %r = zext i16 %lane to i32
  ret i32 %r
}

define i32 @words(ptr %p) #0 {
  %q = getelementptr i32, ptr %p, i32 1
  %a = load i32, ptr %p, align 4
  %b = load i32, ptr %q, align 4
  %r = sub i32 %a, %b
  ret i32 %r
}

attributes #0 = { "target-features"="+neon" }
