; Fused multiplication and addition.
target triple = "x86_64-unknown-linux-gnu"

define <8 x float> @fused(<8 x float> %a, <8 x float> %b, <8 x float> %c) #0 {
  %r = call <8 x float> @llvm.fma.v8f32(<8 x float> %a, <8 x float> %b, <8 x float> %c)
  ret <8 x float> %r
}

define double @fused_difference(double %a, double %b, double %c) #0 {
  %n = fneg double %c
  %r = call double @llvm.fma.f64(double %a, double %b, double %n)
  ret double %r
}

attributes #0 = { "target-features"="+fma" }
