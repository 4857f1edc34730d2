; Single lanes, at known and unknown places.
target triple = "x86_64-unknown-linux-gnu"

define i16 @lane_five(<8 x i16> %v) #0 {
  %r = extractelement <8 x i16> %v, i32 5
  ret i16 %r
}

define i32 @any_lane(<4 x i32> %v, i32 %i) #0 {
  %r = extractelement <4 x i32> %v, i32 %i
  ret i32 %r
}

define <4 x i32> @replace_any_lane(<4 x i32> %v, i32 %x, i32 %i) #0 {
  %r = insertelement <4 x i32> %v, i32 %x, i32 %i
  ret <4 x i32> %r
}

attributes #0 = { "target-features"="+sse4.1" }
