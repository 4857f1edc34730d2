target triple = "armv7a-unknown-linux-gnueabihf"

define <2 x float> @f(<2 x float> %x, <2 x float> %y) #0 {
  %res = fadd <2 x float> %x, %y
  ret <2 x float> %res
}

attributes #0 = { nounwind "target-features"="+neon" }
