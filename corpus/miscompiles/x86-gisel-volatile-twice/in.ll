target triple = "x86_64-unknown-linux-gnu"

define i32 @f(ptr %port) nounwind {
  %v = load volatile i32, ptr %port, align 4
  %res = or i32 %v, 1
  ret i32 %res
}
