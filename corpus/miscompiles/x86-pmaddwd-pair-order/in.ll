target triple = "x86_64-unknown-linux-gnu"

define <4 x i32> @f(<8 x i16> %a, <8 x i16> %b) {
  %wide_a = sext <8 x i16> %a to <8 x i32>
  %wide_b = sext <8 x i16> %b to <8 x i32>
  %products = mul <8 x i32> %wide_a, %wide_b
  %even = shufflevector <8 x i32> %products, <8 x i32> poison, <4 x i32> <i32 2, i32 0, i32 6, i32 4>
  %odd = shufflevector <8 x i32> %products, <8 x i32> poison, <4 x i32> <i32 3, i32 1, i32 7, i32 5>
  %sums = add <4 x i32> %even, %odd
  ret <4 x i32> %sums
}
