target triple = "x86_64-unknown-linux-gnu"

define <8 x double> @f(<8 x double> %a, <8 x double> %b, <8 x double> %c) "target-features"="+avx512f" {
  %down = call nsz <8 x double> @llvm.x86.avx512.vfmadd.pd.512(<8 x double> %a, <8 x double> %b, <8 x double> %c, i32 9)
  %r = fneg <8 x double> %down
  ret <8 x double> %r
}

declare <8 x double> @llvm.x86.avx512.vfmadd.pd.512(<8 x double>, <8 x double>, <8 x double>, i32)
