"""Prints a loop that rotates 34 values, more than any target has registers for."""
COUNT = 34

print("define i32 @rotate(i32 %seed, i32 %rounds) {\nentry:")
for i in range(COUNT):
    print(f"  %start{i} = add i32 %seed, {i + 1}")
print("  br label %loop\nloop:\n  %left = phi i32 [ %rounds, %entry ], [ %fewer, %loop ]")
for i in range(COUNT):
    print(f"  %v{i} = phi i32 [ %start{i}, %entry ], [ %next{i}, %loop ]")
for i in range(COUNT):
    print(f"  %next{i} = xor i32 %v{i}, %v{(i + 1) % COUNT}")
print("  %fewer = add i32 %left, -1\n  %goes_on = icmp ne i32 %fewer, 0\n  br i1 %goes_on, label %loop, label %done")
print("done:\n  ret i32 %next0\n}")
