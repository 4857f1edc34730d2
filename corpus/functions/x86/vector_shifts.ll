; Shifts of lanes.
target triple = "x86_64-unknown-linux-gnu"

define <8 x i32> @each_by_its_own(<8 x i32> %v, <8 x i32> %n) #0 {
  %r = lshr <8 x i32> %v, %n
  ret <8 x i32> %r
}

define <16 x i8> @bytes_by_three(<16 x i8> %v) #0 {
  %r = ashr <16 x i8> %v, splat (i8 3)
  ret <16 x i8> %r
}

attributes #0 = { "target-features"="+avx2" }
