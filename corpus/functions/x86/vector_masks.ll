; Mask registers.
target triple = "x86_64-unknown-linux-gnu"

define <8 x i32> @sum_where(<8 x i32> %a, <8 x i32> %b, i8 %bits) #0 {
  %m = bitcast i8 %bits to <8 x i1>
  %s = add <8 x i32> %a, %b
  %r = select <8 x i1> %m, <8 x i32> %s, <8 x i32> %a
  ret <8 x i32> %r
}

define i16 @signs(<16 x i8> %v) #0 {
  %m = icmp slt <16 x i8> %v, zeroinitializer
  %r = bitcast <16 x i1> %m to i16
  ret i16 %r
}

attributes #0 = { "target-features"="+avx512vl,+avx512bw" }
