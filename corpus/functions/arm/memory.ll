; Loads and stores, with writeback.
target triple = "armv7a-unknown-linux-gnueabihf"

define i32 @signed_element(ptr %p, i32 %i) {
  %q = getelementptr i16, ptr %p, i32 %i
  %v = load i16, ptr %q
  %r = sext i16 %v to i32
  ret i32 %r
}

define ptr @push_word(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %r = getelementptr i32, ptr %p, i32 1
  ret ptr %r
}

define void @copy_pair(ptr %to, ptr %from) {
  %v = load i64, ptr %from, align 8
  store i64 %v, ptr %to, align 8
  ret void
}
