"""Prints functions with random signatures, which only pass their arguments on: signatures.py TARGET SEED COUNT."""
import random
import sys

SCALARS = ['i1', 'i5', 'i8', 'i16', 'i24', 'i32', 'i32', 'i33', 'i64', 'i64', 'i96', 'i128', 'ptr', 'float', 'double']
LANES = ['i8', 'i8', 'i16', 'i16', 'i32', 'i32', 'i64', 'float', 'double', 'i1', 'i4', 'i24']
HVX = '"target-cpu"="hexagonv66" "target-features"="+hvxv66,+hvx-length%db"'
TARGETS = {
    'x86': ('x86_64-linux-gnu', ['', '"target-features"="+avx2"', '"target-cpu"="knl"', '"target-cpu"="skx"',
                                 '"target-cpu"="skx" "min-legal-vector-width"="0"']),
    'arm': ('armv7a-unknown-linux-gnueabihf', ['"target-features"="+neon"', '"target-features"="+neon"', '']),
    'arm-soft': ('armv7a-unknown-linux-gnueabi', ['"target-features"="+neon"', '']),
    'armeb': ('armebv7a-unknown-linux-gnueabihf', ['"target-features"="+neon"']),
    'armeb-soft': ('armebv7a-unknown-linux-gnueabi', ['"target-features"="+neon"']),
    'hexagon': ('hexagon', ['', HVX % 64, HVX % 128]),
}


def fitting(names, target):
    """LLVM's callers and callees disagree on how Hexagon passes an i1 on the stack."""
    return [name for name in names if name != 'i1' or target != 'hexagon']


def draw_vector(draw, target):
    lane = draw.choice(fitting(LANES, target))
    counts = [1, 2, 2, 3, 4, 4, 8, 16] + ([32, 64] if lane in ('i8', 'i16', 'i1') and 'arm' not in target else [])
    return f'<{draw.choice(counts)} x {lane}>'


def draw_type(draw, target, depth=0):
    """Returns the type, and the path and type of each scalar and vector in it."""
    kind = draw.random()
    if kind < 0.85 or depth:
        leaf = draw.choice(fitting(SCALARS, target)) if kind < 0.5 else draw_vector(draw, target)
        return leaf, [('', leaf)]
    members = [draw_type(draw, target, 1)[0] for _ in range(draw.randint(1, 3))]
    if kind < 0.92:
        members = members[:1] * len(members)
        whole = f'[{len(members)} x {members[0]}]'
    else:
        whole = '{' + ', '.join(members) + '}'
    return whole, [(str(index), member) for index, member in enumerate(members)]


def draw_extension(draw, name):
    return draw.choice(['', 'zeroext', 'signext']) if name[0] == 'i' else ''


def widened(name):
    """Whole bytes, since only those have one form in memory everywhere."""
    for odd, whole in ('i1>', 'i8>'), ('i4>', 'i8>'), ('i24>', 'i32>'):
        if name.endswith(odd):
            return name.replace(odd, whole)
    return 'i128' if name[0] == 'i' and name != 'i128' else name


def print_receiver(draw, target, name, attributes):
    """Stores one of its arguments, so that the code stays short while all the others decide its place."""
    types = [draw_type(draw, target) for _ in range(draw.randint(1, 11))]
    parameters = ', '.join(f'{whole} {draw_extension(draw, whole)} %a{i}' for i, (whole, _) in enumerate(types))
    print(f'define void @{name}({parameters}, ptr %out) {attributes} {{')
    index = max(draw.randrange(len(types)), draw.randrange(len(types)))
    whole, leaves = types[index]
    path, leaf = draw.choice(leaves)
    print(f'  %v = extractvalue {whole} %a{index}, {path}' if path else f'  %v = freeze {leaf} %a{index}')
    print(f'  %w = {"freeze " + leaf + " %v" if widened(leaf) == leaf else f"zext {leaf} %v to {widened(leaf)}"}')
    print(f'  store {widened(leaf)} %w, ptr %out, align 128\n  ret void\n}}')


def print_sender(draw, target, name, attributes):
    whole, _ = draw_type(draw, target)
    print(f'define {draw_extension(draw, whole)} {whole} @{name}(i32 %unused, {whole} %value) {attributes} {{')
    print(f'  ret {whole} %value\n}}')


def main():
    target, seed, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    triple, choices = TARGETS[target]
    draw = random.Random(seed)
    print(f'target triple = "{triple}"')
    for index in range(count):
        (print_sender if index % 3 == 0 else print_receiver)(draw, target, f'f{index}', draw.choice(choices))


main()
