; Whole vectors in memory, and a literal pool.
target triple = "armv7a-unknown-linux-gnueabihf"

define void @add_steps(ptr %p) #0 {
  %v = load <4 x i32>, ptr %p, align 16
  %w = add <4 x i32> %v, <i32 3, i32 500, i32 -7, i32 70000>
  store <4 x i32> %w, ptr %p, align 16
  ret void
}

define {<8 x i8>, <8 x i8>} @deinterleave(ptr %p) #0 {
  %r = call {<8 x i8>, <8 x i8>} @llvm.arm.neon.vld2.v8i8.p0(ptr %p, i32 1)
  ret {<8 x i8>, <8 x i8>} %r
}

attributes #0 = { "target-features"="+neon" }
