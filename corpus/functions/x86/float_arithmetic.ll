; Scalar and vector floating point, with constants from a pool.
target triple = "x86_64-unknown-linux-gnu"

define double @linear(double %x) {
  %t = fmul double %x, 2.5
  %r = fadd double %t, 1.0
  ret double %r
}

define <4 x float> @magnitudes(<4 x float> %x) {
  %r = call <4 x float> @llvm.fabs.v4f32(<4 x float> %x)
  ret <4 x float> %r
}
