; vpternlog with an operand in memory.
target triple = "x86_64-unknown-linux-gnu"

define <16 x i32> @first_from_memory(ptr %p, <16 x i32> %b, <16 x i32> %c) #0 {
  %a = load <16 x i32>, ptr %p
  %r = call <16 x i32> @llvm.x86.avx512.pternlog.d.512(<16 x i32> %a, <16 x i32> %b, <16 x i32> %c, i32 202)
  ret <16 x i32> %r
}

attributes #0 = { "target-features"="+avx512f" }
