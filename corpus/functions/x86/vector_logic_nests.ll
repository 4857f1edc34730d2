; Nests of logic, which become one vpternlog.
target triple = "x86_64-unknown-linux-gnu"

define <4 x i32> @majority(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) #0 {
  %x = xor <4 x i32> %a, %b
  %s = and <4 x i32> %x, %c
  %t = and <4 x i32> %a, %b
  %r = or <4 x i32> %s, %t
  ret <4 x i32> %r
}

attributes #0 = { "target-features"="+avx512vl" }
