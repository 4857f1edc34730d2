target triple = "x86_64-unknown-linux-gnu"

define float @add(float %a, float %b) #0 {
  %r = fadd float %a, %b
  ret float %r
}

define <2 x double> @multiply(<2 x double> %a, <2 x double> %b) #0 {
  %r = fmul <2 x double> %a, %b
  ret <2 x double> %r
}

define float @fused(float %a, float %b, float %c) #0 {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

define float @narrow(double %a) #0 {
  %r = fptrunc double %a to float
  ret float %r
}

define i32 @truncate(float %a) #0 {
  %r = fptosi float %a to i32
  ret i32 %r
}

define float @ceiling(float %a) #0 {
  %r = call float @llvm.ceil.f32(float %a)
  ret float %r
}

define i1 @is_zero(float %a) #0 {
  %r = fcmp oeq float %a, 0.0
  ret i1 %r
}

attributes #0 = { "denormal-fp-math"="preserve-sign,preserve-sign" "target-features"="+fma" }
