"""Prints a function for each predicate, which compares all pairs of some constants of the type fp128."""
import itertools

PREDICATES = 'false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true'.split()
# The low and the high word of the zeros, the least subnormal, -1, -2, infinity and a NaN next to it.
NUMBERS = (0, 0), (0, 0x8000 << 48), (1, 0), (0, 0xbfff << 48), (0, 0xc000 << 48), (0, 0x7fff << 48), (1, 0x7fff << 48)

print('target triple = "aarch64-unknown-linux-gnu"')
for predicate in PREDICATES:
    print(f'define i64 @{predicate}() {{\n  %bits0 = add i64 0, 0')
    for i, pair in enumerate(itertools.product(NUMBERS, repeat=2)):
        a, b = (f'0xL{low:016X}{high:016X}' for low, high in pair)
        print(f'  %holds{i} = fcmp {predicate} fp128 {a}, {b}')
        print(f'  %bit{i} = select i1 %holds{i}, i64 {1 << i}, i64 0')
        print(f'  %bits{i + 1} = or i64 %bits{i}, %bit{i}')
    print(f'  ret i64 %bits{len(NUMBERS) ** 2}\n}}')
