; Branches, phis and switches. This folder's files name no target: give one with --triple.

define i32 @sign_class(i32 %x) {
entry:
  %is_negative = icmp slt i32 %x, 0
  br i1 %is_negative, label %done, label %rest
rest:
  %is_large = icmp ugt i32 %x, 1000
  br i1 %is_large, label %large, label %done
large:
  %scaled = lshr i32 %x, 4
  br label %done
done:
  %r = phi i32 [ -1, %entry ], [ %x, %rest ], [ %scaled, %large ]
  ret i32 %r
}

define i32 @load_if_present(ptr %p, i32 %fallback) {
entry:
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %absent, label %present
absent:
  ret i32 %fallback
present:
  %v = load i32, ptr %p
  store i32 %fallback, ptr %p
  ret i32 %v
}

; The unlikely block is laid out last, and jumps backwards without making a loop.
define i32 @rare_fix_up(ptr %p, i32 %x) {
entry:
  %is_rare = icmp eq i32 %x, 77
  br i1 %is_rare, label %rare, label %usual, !prof !0
rare:
  %old = load i32, ptr %p
  %new = xor i32 %old, 5
  store i32 %new, ptr %p
  br label %usual
usual:
  %y = phi i32 [ %old, %rare ], [ %x, %entry ]
  %a = mul i32 %y, %x
  %b = lshr i32 %a, 3
  %c = xor i32 %b, %y
  %d = sub i32 %c, %a
  %r = shl i32 %d, 2
  ret i32 %r
}

; Dense enough for a jump table.
define i32 @dispatch(i32 %opcode, i32 %a, i32 %b) {
entry:
  switch i32 %opcode, label %other [
    i32 10, label %add
    i32 11, label %subtract
    i32 12, label %mask
    i32 13, label %shift
    i32 15, label %flip
    i32 16, label %add
  ]
add:
  %sum = add i32 %a, %b
  ret i32 %sum
subtract:
  %difference = sub i32 %a, %b
  ret i32 %difference
mask:
  %masked = and i32 %a, %b
  ret i32 %masked
shift:
  %shifted = ashr i32 %a, 7
  ret i32 %shifted
flip:
  %flipped = xor i32 %b, -1
  ret i32 %flipped
other:
  ret i32 0
}

define i32 @never_zero(i32 %x) {
entry:
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %impossible, label %count
impossible:
  unreachable
count:
  %r = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  ret i32 %r
}

!0 = !{!"branch_weights", i32 1, i32 10000}
