; Ordered and unordered comparisons.
target triple = "x86_64-unknown-linux-gnu"

define zeroext i1 @are_equal(float %a, float %b) {
  %r = fcmp oeq float %a, %b
  ret i1 %r
}

define float @one_of_two_constants(double %a, double %b) {
  %c = fcmp ult double %a, %b
  %r = select i1 %c, float 3.0, float 0.5
  ret float %r
}
