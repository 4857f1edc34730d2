; Conversions between integers and floats.
target triple = "x86_64-unknown-linux-gnu"

define i32 @truncated(double %x) {
  %r = fptosi double %x to i32
  ret i32 %r
}

define double @widened(float %x) {
  %r = fpext float %x to double
  ret double %r
}

define <4 x float> @from_integers(<4 x i32> %x) {
  %r = sitofp <4 x i32> %x to <4 x float>
  ret <4 x float> %r
}
