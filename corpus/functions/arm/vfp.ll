; Scalar floating point. The third argument fills the gap that the second leaves.
target triple = "armv7a-unknown-linux-gnueabihf"

define double @mixed(float %a, double %b, float %c) {
  %s = fsub float %a, %c
  %w = fpext float %s to double
  %r = fmul double %w, %b
  ret double %r
}

define float @at_least_a_tenth(float %x) {
  %c = fcmp olt float %x, 0x3FB99999A0000000
  %r = select i1 %c, float 0x3FB99999A0000000, float %x
  ret float %r
}
