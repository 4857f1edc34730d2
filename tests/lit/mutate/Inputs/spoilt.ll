target triple = "x86_64-unknown-linux-gnu"

define <16 x i8> @f(<16 x i8> %a, <16 x i8> %b, <16 x i8> %selectors) "target-features"="+xop" {
  %r = call <16 x i8> @llvm.x86.xop.vpperm(<16 x i8> %a, <16 x i8> %b, <16 x i8> %selectors)
  ret <16 x i8> %r
}

declare <16 x i8> @llvm.x86.xop.vpperm(<16 x i8>, <16 x i8>, <16 x i8>)
