; Permutations across the halves of a register.
target triple = "x86_64-unknown-linux-gnu"

define <8 x i32> @reversed(<8 x i32> %v) #0 {
  %r = shufflevector <8 x i32> %v, <8 x i32> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  ret <8 x i32> %r
}

define <4 x double> @inner_halves(<4 x double> %a, <4 x double> %b) #0 {
  %r = shufflevector <4 x double> %a, <4 x double> %b, <4 x i32> <i32 2, i32 3, i32 4, i32 5>
  ret <4 x double> %r
}

attributes #0 = { "target-features"="+avx2" }
