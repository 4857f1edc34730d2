; Loads into one lane and into all.
target triple = "armv7a-unknown-linux-gnueabihf"

define <4 x i16> @into_lane(ptr %p, <4 x i16> %v) #0 {
  %x = load i16, ptr %p
  %r = insertelement <4 x i16> %v, i16 %x, i32 2
  ret <4 x i16> %r
}

define <4 x i32> @into_all(ptr %p) #0 {
  %x = load i32, ptr %p
  %v = insertelement <4 x i32> poison, i32 %x, i32 0
  %r = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> zeroinitializer
  ret <4 x i32> %r
}

attributes #0 = { "target-features"="+neon" }
