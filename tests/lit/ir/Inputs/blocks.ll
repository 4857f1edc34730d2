target triple = "x86_64-unknown-linux-gnu"

define void @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 12, i1 false)
  ret void
}

define void @move(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 12, i1 false)
  ret void
}

define void @fill(ptr %to, i8 %byte) {
  call void @llvm.memset.p0.i64(ptr align 16 %to, i8 %byte, i64 21, i1 false)
  ret void
}

define void @any_size(ptr %to, i64 %size) {
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 %size, i1 false)
  ret void
}
