target triple = "x86_64-unknown-linux-gnu"

@total = dso_local global i32 0
@limit = external dso_local global i32

define i32 @bystander(i32 %x) {
  ret i32 %x
}

; The last argument is on the stack.
define i32 @accumulate(ptr %p, i64 %i, i32 %c, i32 %d, i32 %e, i32 %f, i32 %last) {
  %element = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %element
  %limit = load i32, ptr @limit
  %sum = sub i32 %x, %last
  %capped = xor i32 %sum, %limit
  store i32 %capped, ptr @total
  ret i32 %x
}
