; The checksum of the Internet's protocols: the ones' complement of the ones' complement sum of 16-bit words.
define i32 @checksum(ptr %words, i32 %count) {
entry:
  %is_empty = icmp eq i32 %count, 0
  br i1 %is_empty, label %done, label %add

add:
  %at = phi ptr [ %words, %entry ], [ %next, %add ]
  %left = phi i32 [ %count, %entry ], [ %fewer, %add ]
  %sum = phi i32 [ 0, %entry ], [ %more, %add ]
  %word = load i16, ptr %at, align 2
  %wide = zext i16 %word to i32
  %more = add i32 %sum, %wide
  %next = getelementptr i16, ptr %at, i32 1
  %fewer = add i32 %left, -1
  %goes_on = icmp ne i32 %fewer, 0
  br i1 %goes_on, label %add, label %fold

fold:
  %total = phi i32 [ %more, %add ], [ %folded, %fold ]
  %low = and i32 %total, 65535
  %carries = lshr i32 %total, 16
  %folded = add i32 %low, %carries
  %carries_again = icmp ugt i32 %folded, 65535
  br i1 %carries_again, label %fold, label %done

done:
  %final = phi i32 [ 0, %entry ], [ %folded, %fold ]
  %result = xor i32 %final, 65535
  ret i32 %result
}
