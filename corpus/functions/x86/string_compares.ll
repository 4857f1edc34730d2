; The string instructions.
target triple = "x86_64-unknown-linux-gnu"

define i32 @first_match(<16 x i8> %a, <16 x i8> %b) #0 {
  %r = call i32 @llvm.x86.sse42.pcmpistri128(<16 x i8> %a, <16 x i8> %b, i8 0)
  ret i32 %r
}

define i32 @any_difference(<16 x i8> %a, i32 %m, <16 x i8> %b, i32 %n) #0 {
  %r = call i32 @llvm.x86.sse42.pcmpestric128(<16 x i8> %a, i32 %m, <16 x i8> %b, i32 %n, i8 24)
  ret i32 %r
}

attributes #0 = { "target-features"="+sse4.2" }
