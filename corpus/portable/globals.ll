; Global variables and constant tables.

@counter = global i32 0
@limit = external global i32
@flags = internal global [4 x i8] zeroinitializer
@squares = constant [8 x i16] [i16 0, i16 1, i16 4, i16 9, i16 16, i16 25, i16 36, i16 49]
@digits = private unnamed_addr constant [17 x i8] c"0123456789abcdef\00"
@places = internal constant [2 x ptr] [ptr @counter, ptr @limit]

define zeroext i1 @count() {
  %old = load i32, ptr @counter
  %new = add i32 %old, 1
  store i32 %new, ptr @counter
  %most = load i32, ptr @limit
  %r = icmp ult i32 %new, %most
  ret i1 %r
}

define void @set_flag(ptr %p) {
  store i8 1, ptr getelementptr inbounds (i8, ptr @flags, i32 2)
  %v = load i8, ptr %p
  store i8 %v, ptr @flags
  ret void
}

define i16 @square(i32 %i) {
  %p = getelementptr inbounds [8 x i16], ptr @squares, i32 0, i32 %i
  %r = load i16, ptr %p
  ret i16 %r
}

define i8 @digit(i32 %x) {
  %i = and i32 %x, 15
  %p = getelementptr inbounds i8, ptr @digits, i32 %i
  %r = load i8, ptr %p
  ret i8 %r
}

define ptr @address_of_counter() {
  ret ptr @counter
}

define ptr @address_of_digits() {
  ret ptr @digits
}

define ptr @place(i1 zeroext %which) {
  %i = zext i1 %which to i32
  %p = getelementptr inbounds [2 x ptr], ptr @places, i32 0, i32 %i
  %r = load ptr, ptr %p
  ret ptr %r
}
