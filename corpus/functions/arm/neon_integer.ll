; Comparisons, selections and products of lanes.
target triple = "armv7a-unknown-linux-gnueabihf"

define <8 x i16> @select_larger(<8 x i16> %a, <8 x i16> %b, <8 x i16> %c) #0 {
  %m = icmp ugt <8 x i16> %a, %b
  %r = select <8 x i1> %m, <8 x i16> %c, <8 x i16> %b
  ret <8 x i16> %r
}

define <4 x i8> @promoted_product(<4 x i8> %a, <4 x i8> %b) #0 {
  %r = mul <4 x i8> %a, %b
  ret <4 x i8> %r
}

attributes #0 = { "target-features"="+neon" }
