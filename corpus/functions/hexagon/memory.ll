; Loads, stores and operations on memory.
target triple = "hexagon-unknown-linux-musl"

define void @increment(ptr %p) #0 {
  %v = load i32, ptr %p
  %w = add i32 %v, 5
  store i32 %w, ptr %p
  ret void
}

define i32 @store_then_load(ptr %p, ptr %q, i32 %x) #0 {
  store i32 %x, ptr %p
  %r = load i32, ptr %q
  ret i32 %r
}

define void @copy_vector(ptr %to, ptr %from) #0 {
  %v = load <32 x i32>, ptr %from, align 128
  store <32 x i32> %v, ptr %to, align 128
  ret void
}

attributes #0 = { "target-cpu"="hexagonv66" "target-features"="+hvxv66,+hvx-length128b" }
