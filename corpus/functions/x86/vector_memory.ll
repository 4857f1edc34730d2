; Aligned, unaligned and masked accesses.
target triple = "x86_64-unknown-linux-gnu"

define void @copy(ptr %to, ptr %from) #0 {
  %v = load <8 x float>, ptr %from, align 4
  store <8 x float> %v, ptr %to, align 32
  ret void
}

define <4 x float> @load_where(ptr %p, <4 x i1> %m) #0 {
  %r = call <4 x float> @llvm.masked.load.v4f32.p0(ptr %p, i32 4, <4 x i1> %m, <4 x float> zeroinitializer)
  ret <4 x float> %r
}

attributes #0 = { "target-features"="+avx" }
