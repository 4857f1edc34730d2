; Sums and logic at several widths.
target triple = "x86_64-unknown-linux-gnu"

define i8 @difference_of_bytes(i8 %a, i8 %b, i8 %c) {
  %t = sub i8 %a, %b
  %r = xor i8 %t, %c
  ret i8 %r
}

define i64 @negated_mask(i64 %a, i64 %b) {
  %n = sub i64 0, %a
  %r = and i64 %n, %b
  ret i64 %r
}

define i37 @odd_width(i37 %a, i37 %b) {
  %t = add i37 %a, %b
  %r = lshr i37 %t, 3
  ret i37 %r
}
