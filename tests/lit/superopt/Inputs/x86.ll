target triple = "x86_64-unknown-linux-gnu"

define i32 @field(i32 %x) "target-features"="+tbm" {
  %shifted = lshr i32 %x, 5
  %r = and i32 %shifted, 4095
  ret i32 %r
}

define i32 @low_bits(i32 %x, i32 %n) "target-features"="+bmi2" {
  %bit = shl i32 1, %n
  %mask = add i32 %bit, -1
  %r = and i32 %x, %mask
  ret i32 %r
}

define <16 x i32> @logic(<16 x i32> %a, <16 x i32> %b, <16 x i32> %c) "target-features"="+avx512f" {
  %1 = and <16 x i32> %a, %b
  %2 = xor <16 x i32> %1, %c
  %3 = or <16 x i32> %a, %c
  %4 = and <16 x i32> %2, %3
  %5 = xor <16 x i32> %4, %b
  ret <16 x i32> %5
}

define <4 x i32> @shuffle(<4 x i32> %a) {
  %r = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 2, i32 0, i32 3, i32 1>
  ret <4 x i32> %r
}

; No test input is likely to tell this from %x, so the prover's counterexample has to.
define i32 @almost_identity(i32 %x) {
  %scaled = mul i32 %x, 1234567
  %is_special = icmp eq i32 %scaled, 89
  %r = select i1 %is_special, i32 0, i32 %x
  ret i32 %r
}
