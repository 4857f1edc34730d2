; Stores from one lane.
target triple = "armv7a-unknown-linux-gnueabihf"

define void @from_lane(ptr %p, <16 x i8> %v) #0 {
  %x = extractelement <16 x i8> %v, i32 11
  store i8 %x, ptr %p
  ret void
}

define void @from_two_vectors(ptr %p, <4 x i16> %a, <4 x i16> %b) #0 {
  call void @llvm.arm.neon.vst2lane.p0.v4i16(ptr %p, <4 x i16> %a, <4 x i16> %b, i32 1, i32 2)
  ret void
}

attributes #0 = { "target-features"="+neon" }
