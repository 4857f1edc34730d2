; The 25 kernels from Henry S. Warren's "Hacker's Delight" that papers on program synthesis use as a benchmark, in the
; numbering of Gulwani, Jha, Tiwari and Venkatesan, "Synthesis of loop-free programs" (2011).
;
; The module has no triple: give one with --triple.

; Turns off the lowest set bit.
define i32 @p01(i32 %x) {
  %less = sub i32 %x, 1
  %r = and i32 %x, %less
  ret i32 %r
}

; Zero if x is a run of low ones.
define i32 @p02(i32 %x) {
  %more = add i32 %x, 1
  %r = and i32 %x, %more
  ret i32 %r
}

; Isolates the lowest set bit.
define i32 @p03(i32 %x) {
  %negated = sub i32 0, %x
  %r = and i32 %x, %negated
  ret i32 %r
}

; A mask of the lowest set bit and the zeros below it.
define i32 @p04(i32 %x) {
  %less = sub i32 %x, 1
  %r = xor i32 %x, %less
  ret i32 %r
}

; Copies the lowest set bit downwards.
define i32 @p05(i32 %x) {
  %less = sub i32 %x, 1
  %r = or i32 %x, %less
  ret i32 %r
}

; Turns on the lowest clear bit.
define i32 @p06(i32 %x) {
  %more = add i32 %x, 1
  %r = or i32 %x, %more
  ret i32 %r
}

; Isolates the lowest clear bit.
define i32 @p07(i32 %x) {
  %inverted = xor i32 %x, -1
  %more = add i32 %x, 1
  %r = and i32 %inverted, %more
  ret i32 %r
}

; A mask of the trailing zeros.
define i32 @p08(i32 %x) {
  %less = sub i32 %x, 1
  %inverted = xor i32 %x, -1
  %r = and i32 %less, %inverted
  ret i32 %r
}

; The absolute value.
define i32 @p09(i32 %x) {
  %sign = ashr i32 %x, 31
  %flipped = xor i32 %x, %sign
  %r = sub i32 %flipped, %sign
  ret i32 %r
}

; Whether x and y have as many leading zeros.
define i32 @p10(i32 %x, i32 %y) {
  %both = and i32 %x, %y
  %differing = xor i32 %x, %y
  %holds = icmp ule i32 %differing, %both
  %r = zext i1 %holds to i32
  ret i32 %r
}

; Whether x has fewer leading zeros than y.
define i32 @p11(i32 %x, i32 %y) {
  %inverted = xor i32 %y, -1
  %own = and i32 %x, %inverted
  %holds = icmp ugt i32 %own, %y
  %r = zext i1 %holds to i32
  ret i32 %r
}

; Whether x has at most as many leading zeros as y.
define i32 @p12(i32 %x, i32 %y) {
  %inverted = xor i32 %x, -1
  %own = and i32 %y, %inverted
  %holds = icmp ule i32 %own, %x
  %r = zext i1 %holds to i32
  ret i32 %r
}

; The sign: -1, 0 or 1.
define i32 @p13(i32 %x) {
  %negative = ashr i32 %x, 31
  %negated = sub i32 0, %x
  %positive = lshr i32 %negated, 31
  %r = or i32 %negative, %positive
  ret i32 %r
}

; The average, rounded down, without overflow.
define i32 @p14(i32 %x, i32 %y) {
  %both = and i32 %x, %y
  %differing = xor i32 %x, %y
  %half = lshr i32 %differing, 1
  %r = add i32 %both, %half
  ret i32 %r
}

; The average, rounded up, without overflow.
define i32 @p15(i32 %x, i32 %y) {
  %either = or i32 %x, %y
  %differing = xor i32 %x, %y
  %half = lshr i32 %differing, 1
  %r = sub i32 %either, %half
  ret i32 %r
}

; The unsigned maximum.
define i32 @p16(i32 %x, i32 %y) {
  %differing = xor i32 %x, %y
  %is_first = icmp uge i32 %x, %y
  %bit = zext i1 %is_first to i32
  %mask = sub i32 0, %bit
  %change = and i32 %differing, %mask
  %r = xor i32 %change, %y
  ret i32 %r
}

; Turns off the lowest run of set bits.
define i32 @p17(i32 %x) {
  %less = sub i32 %x, 1
  %filled = or i32 %x, %less
  %carried = add i32 %filled, 1
  %r = and i32 %carried, %x
  ret i32 %r
}

; Whether x is a power of two.
define i32 @p18(i32 %x) {
  %less = sub i32 %x, 1
  %rest = and i32 %less, %x
  %has_one = icmp ne i32 %x, 0
  %has_no_more = icmp eq i32 %rest, 0
  %holds = and i1 %has_no_more, %has_one
  %r = zext i1 %holds to i32
  ret i32 %r
}

; Exchanges the field under the mask m with the one k bits above it.
define i32 @p19(i32 %x, i32 %m, i32 %k) {
  %lowered = lshr i32 %x, %k
  %differing = xor i32 %x, %lowered
  %low = and i32 %differing, %m
  %high = shl i32 %low, %k
  %change = xor i32 %high, %low
  %r = xor i32 %change, %x
  ret i32 %r
}

; The next higher number with as many set bits.
define i32 @p20(i32 %x) {
  %negated = sub i32 0, %x
  %lowest = and i32 %x, %negated
  %carried = add i32 %x, %lowest
  %run = xor i32 %x, %carried
  %shorter = lshr i32 %run, 2
  %ones = udiv i32 %shorter, %lowest
  %r = or i32 %ones, %carried
  ret i32 %r
}

; The one after x in the cycle a, b, c.
define i32 @p21(i32 %x, i32 %a, i32 %b, i32 %c) {
  %is_c = icmp eq i32 %x, %c
  %c_bit = zext i1 %is_c to i32
  %c_mask = sub i32 0, %c_bit
  %to_a = xor i32 %a, %c
  %is_a = icmp eq i32 %x, %a
  %a_bit = zext i1 %is_a to i32
  %a_mask = sub i32 0, %a_bit
  %to_b = xor i32 %b, %c
  %from_c = and i32 %c_mask, %to_a
  %from_a = and i32 %a_mask, %to_b
  %change = xor i32 %from_c, %from_a
  %r = xor i32 %change, %c
  ret i32 %r
}

; The parity.
define i32 @p22(i32 %x) {
  %by_one = lshr i32 %x, 1
  %pairs = xor i32 %by_one, %x
  %by_two = lshr i32 %pairs, 2
  %fours = xor i32 %pairs, %by_two
  %nibbles = and i32 %fours, 286331153 ; 0x11111111
  %sums = mul i32 %nibbles, 286331153
  %top = lshr i32 %sums, 28
  %r = and i32 %top, 1
  ret i32 %r
}

; The number of set bits, up to the sum of each byte.
define i32 @p23(i32 %x) {
  %by_one = lshr i32 %x, 1
  %odd = and i32 %by_one, 1431655765 ; 0x55555555
  %pairs = sub i32 %x, %odd
  %low = and i32 %pairs, 858993459 ; 0x33333333
  %by_two = lshr i32 %pairs, 2
  %high = and i32 %by_two, 858993459
  %nibbles = add i32 %low, %high
  %by_four = lshr i32 %nibbles, 4
  %sums = add i32 %by_four, %nibbles
  %r = and i32 %sums, 252645135 ; 0x0f0f0f0f
  ret i32 %r
}

; Rounds up to a power of two.
define i32 @p24(i32 %x) {
  %less = sub i32 %x, 1
  %by_1 = lshr i32 %less, 1
  %run_2 = or i32 %less, %by_1
  %by_2 = lshr i32 %run_2, 2
  %run_4 = or i32 %run_2, %by_2
  %by_4 = lshr i32 %run_4, 4
  %run_8 = or i32 %run_4, %by_4
  %by_8 = lshr i32 %run_8, 8
  %run_16 = or i32 %run_8, %by_8
  %by_16 = lshr i32 %run_16, 16
  %run_32 = or i32 %run_16, %by_16
  %r = add i32 %run_32, 1
  ret i32 %r
}

; The high word of the unsigned product, from halfwords.
define i32 @p25(i32 %x, i32 %y) {
  %x_low = and i32 %x, 65535
  %x_high = lshr i32 %x, 16
  %y_low = and i32 %y, 65535
  %y_high = lshr i32 %y, 16
  %low_low = mul i32 %x_low, %y_low
  %high_low = mul i32 %x_high, %y_low
  %low_high = mul i32 %x_low, %y_high
  %high_high = mul i32 %x_high, %y_high
  %first_carry = lshr i32 %low_low, 16
  %first = add i32 %high_low, %first_carry
  %first_low = and i32 %first, 65535
  %first_high = lshr i32 %first, 16
  %second = add i32 %low_high, %first_low
  %second_high = lshr i32 %second, 16
  %upper = add i32 %second_high, %first_high
  %r = add i32 %upper, %high_high
  ret i32 %r
}
