; What NEON does to floats without flushing them.
target triple = "armv7a-unknown-linux-gnueabihf"

define <4 x float> @negated(<4 x float> %v) #0 {
  %r = fneg <4 x float> %v
  ret <4 x float> %r
}

define <2 x float> @from_integers(<2 x i32> %v) #0 {
  %r = sitofp <2 x i32> %v to <2 x float>
  ret <2 x float> %r
}

attributes #0 = { "target-features"="+neon" }
