"""Validates one function under each of many settings, and fails unless the output is as expected."""
import subprocess
import sys

X86 = 'x86_64-unknown-linux-gnu'
ARM = 'armv7a-unknown-linux-gnueabihf'
PROVED = '1 proved in'
failures = []

NOTHING = 'void @f()', 'ret void'
IDENTITY = 'i32 @f(i32 %x)', 'ret i32 %x'
SECOND = 'i64 @f(i32 %a, i64 %b)', 'ret i64 %b'
DOUBLING = 'float @f(float %x)', '%r = fadd float %x, %x\nret float %r'
SUM = '<8 x i32> @f(<8 x i32> %a, <8 x i32> %b)', '%r = add <8 x i32> %a, %b\nret <8 x i32> %r'


def load(kind, alignment):
    return f'{kind} @f(ptr %p)', f'%r = load {kind}, ptr %p, align {alignment}\nret {kind} %r'


def check(expected, triple, function=NOTHING, code=None, cpu='', features='', more='', flags='', arguments=()):
    """Without code, llc makes it."""
    attributes = ''.join(f' "target-{key}"="{value}"' for key, value in [('cpu', cpu), ('features', features)] if value)
    head = f'target triple = "{triple}"\n' if triple else ''
    module = f'{head}{more}\ndefine {function[0]}{attributes} {{\n{function[1]}\n}}\n'
    with open('in.ll', 'w') as file:
        file.write(module)
    with open('in.s', 'w') as file:
        print('f:', *(code or '').split('|'), sep='\n', file=file)
    source = ['in.s'] if code else ['--llc', 'llc', f'--llc-flags={flags}']
    output = subprocess.run(['isel-verify', 'validate', '-j1', 'in.ll', *source, *arguments], text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    if expected not in output:
        failures.append(f'{module}{code or flags}\nexpected: {expected}\n{output}')


def flag(name, value):
    return f'!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !"{name}", {value}}}'


# Triples.
for each in ('armv7-unknown-netbsd-eabihf', 'armv7-unknown-linux-gnu', 'armv7-unknown-linux-android21', 'arm-none-eabi',
             'armv6-unknown-freebsd13', 'armebv7-unknown-none-eabi', 'x86_64-unknown-linux-android', 'x86_64--'):
    check(PROVED, each, SECOND)
check('NetBSD has the APCS', 'armv7-unknown-netbsd', SECOND)
for each in ('x86_64-apple-darwin', 'x86_64-pc-win32', 'x86_64-w64-mingw32', 'x86_64-linux-gnux32', 'x86_64-scei-ps4',
             'x86_64-unknown-novel', 'armv7-apple-ios', 'armv7m-none-eabi', 'armv7r-none-eabi', 'armv7k', 'thumbv6m'):
    check(f'the target {each} is not modelled', each)

# No triple.
check('note: the module has no target triple, so x86_64', '')
check(PROVED, '', more='; RUN: llc -mtriple=x86_64-- < %s')
check('RUN lines name aarch64-linux-gnu', '', more='; RUN: llc -mtriple=aarch64-linux-gnu < %s')
check('RUN lines name x86_64-win32', '', more='; RUN: llc --mtriple \\\n; RUN: x86_64-win32 < %s')
check('RUN lines name hexagon', '', more='; RUN: llc -march=hexagon < %s')
check(PROVED, '', more='; RUN: llc -mtriple=aarch64 < %s', arguments=['--triple', X86])

# Layouts.
check(PROVED, ARM, more='target datalayout = "e-p:32:32:32-i64:64:64-v128:64:128-n32"')
for layout, difference in (('E-p:32:32-i64:64-v128:64', 'the byte order'), ('e-i64:64-v128:64', 'alignment of ptr'),
                           ('e-p:32:32-i64:64-v128:64-S32', 'S32'),
                           ('e-p:32:32:32:16-i64:64-v128:64', 'p:32:32:32:16')):
    check(f'{difference} is not modelled', ARM, more=f'target datalayout = "{layout}"')
# Another type's alignment matters only to a function that has that type.
check(PROVED, ARM, IDENTITY, more='target datalayout = "e-p:32:32-v128:64"')
check('alignment of i64 is not modelled', ARM, SECOND, more='target datalayout = "e-p:32:32-v128:64"')

# With SSE alone, a vector of floats is in a register, and one of integers is passed lane by lane.
FOUR_FLOATS = '<4 x float> @f(<4 x float> %a, <4 x float> %b)', 'ret <4 x float> %b'
LANE = 'i32 @f(<4 x i32> %a)', '%r = extractelement <4 x i32> %a, i32 0\nret i32 %r'
check(PROVED, X86, FOUR_FLOATS, features='-sse2')
check(PROVED, X86, LANE, 'movl %edi, %eax\nret', features='-sse2')
check('is wrong', X86, LANE, 'movss %xmm0, -4(%rsp)\nmovl -4(%rsp), %eax\nret', features='-sse2')
check('such a float without SSE2', X86, ('void @f(double %x)', 'ret void'), 'ret', features='-sse2')

# The tiny code model, and -mattr in capitals.
LOAD_GLOBAL = 'i64 @f()', '%r = load i64, ptr @g\nret i64 %r'
GLOBALS = '@g = external global i64\n@h = external global i64'
check(PROVED, 'aarch64', LOAD_GLOBAL, more=GLOBALS, flags='-code-model=tiny -relocation-model=pic -mattr=+NEON')
check(PROVED, 'aarch64', LOAD_GLOBAL, 'ldr x0, g\nret', more=GLOBALS)
check('is wrong', 'aarch64', LOAD_GLOBAL, 'ldr x0, :got:g\nret', more=GLOBALS)
# A literal load reaches only whole words.
LOAD_PACKED = 'i64 @f()', '%r = load i64, ptr @g, align 2\nret i64 %r'
check('is wrong', 'aarch64', LOAD_PACKED, 'ldr x0, g\nret', more='@g = external global i64, align 2')
check(PROVED, 'aarch64', LOAD_PACKED, 'ldr x0, g\nret', more='@g = external global i64, align 4')

# What LLVM may mean by these is not known.
check('a breakpoint before ARMv5', 'armv4', ('void @f()', 'call void @llvm.debugtrap()\nret void'))
STORE = ('void @f(ptr %p, <8 x i8> %v)',
         'call void @llvm.arm.neon.vst1.p0.v8i8(ptr %p, <8 x i8> %v, i32 0)\nret void')
check('what an alignment of 0 stands for', ARM, STORE, 'vst1.8 {d0}, [r0:64]\nbx lr', features='+neon')

# Halves without instructions for them.
WIDENING = 'float @f(ptr %p)', '%h = load half, ptr %p\n%r = fpext half %h to float\nret float %r'
check(PROVED, 'armv7a-none-eabi', WIDENING, 'ldrh r0, [r0]\nb __aeabi_h2f')
check('is wrong', 'armv7a-none-eabi', WIDENING, 'ldrb r0, [r0]\nb __aeabi_h2f')

# Routines that only some libraries have.
check('a call to __aeabi_h2f', 'armv7a-unknown-linux-gnueabi', WIDENING, 'ldrh r0, [r0]\nb __aeabi_h2f')
QUAD_SINE = 'fp128 @f(fp128 %x)', '%r = call fp128 @llvm.sin(fp128 %x)\nret fp128 %r'
check(PROVED, X86, QUAD_SINE, 'jmp sinf128')
check('a call to sinf128', 'x86_64-unknown-linux-musl', QUAD_SINE, 'jmp sinf128')
check('a call to sinf128', 'aarch64-unknown-linux-android', QUAD_SINE, 'b sinf128')

# Versions. Each instruction is wrong on the processor before the one that introduced it.
for line, version, before, since in (
        ('clz r1, r0', 'v5t', 'arm7tdmi', 'arm10tdmi'), ('smulbb r1, r0, r0', 'v5te', 'arm10tdmi', 'arm9e'),
        ('uxtb r1, r0', 'v6', 'arm9e', 'arm1136j-s'), ('rev r1, r0', 'v6', 'arm9e', 'arm1136j-s'),
        ('movw r1, #4660', 'v6t2', 'arm1176jzf-s', 'arm1156t2-s'), ('bfc r1, #1, #2', 'v6t2', 'mpcore', 'cortex-a8'),
        ('pli [r0]', 'v7', 'arm1156t2-s', 'cortex-a8'), ('vmov s0, r0', 'vfp2', 'arm1136j-s', 'arm1136jf-s'),
        ('vmov.f32 s0, #1.0', 'vfp3', 'arm1176jzf-s', 'cortex-a8')):
    check(f'needs {version}', ARM, code=f'{line}|bx lr', cpu=before)
    check(PROVED, ARM, code=f'{line}|bx lr', cpu=since)
check('needs v4t', 'arm-none-eabi', code='bx lr')
check('cannot switch to Thumb before ARMv7', 'armv6-none-eabi', code='mov pc, lr')
check('before ARMv6, the result and the first factor', 'armv5te-none-eabi', code='mul r0, r0, r1|bx lr')
check('needs v60', 'hexagon', code='r1 = rol(r0,#3)|jumpr r31', cpu='hexagonv55')
check('needs v60', 'hexagon', code='if (p0) jumpr:t r31|jumpr r31', cpu='hexagonv5')
check('needs v62', 'hexagon', code='r1:0 = vsplatb(r0)|jumpr r31', cpu='generic')
check('needs audio', 'hexagon', code='r0 = clip(r0,#0)|jumpr r31', cpu='hexagonv67')
check('the processor pentium4 is not modelled', X86, code='ret', cpu='pentium4')
check('the processor cortex-m0 is not modelled', ARM, code='bx lr', cpu='cortex-m0')

# Implications, and turning features off.
ADD = 'vpaddd %ymm1, %ymm0, %ymm0|ret'
check(PROVED, X86, SUM, ADD, features='+avx10.1')
check(PROVED, X86, SUM, ADD, features='+avx10.1,-avx10.1')
check('needs avx2', X86, SUM, ADD, features='+avx10.1,-avx2')
check('a space in target-features', X86, SUM, ADD, features='+sse2 +avx2')
check('needs prfchw', X86, code='prefetchw (%rdi)|ret', cpu='nocona')
check(PROVED, X86, code='prefetchw (%rdi)|ret', cpu='k8')
check('needs sse2', X86, code='addpd %xmm0, %xmm0|ret', features='-sse2')
check(PROVED, X86, code='addss %xmm0, %xmm0|ret', features='-sse2')
check('needs sse', X86, code='movss %xmm0, %xmm1|ret', features='+soft-float')
check(PROVED, X86, code='cmovel %eax, %ecx|ret', features='-cmov')
check('needs vfp2', ARM, code='vmov s0, r0|bx lr', features='-fpregs')
check('needs vfp2', ARM, code='vmov s0, r0|bx lr', features='+soft-float')
check('needs neon', ARM, code='vadd.i8 d0, d0, d0|bx lr', features='+neon,-d32')
check(PROVED, ARM, DOUBLING, features='+strict-align,+v7,+vfp3,-d32,+thumb2,-neon')
check('needs fp64', ARM, code='vadd.f64 d0, d0, d0|bx lr', features='-fp64')
check(PROVED, ARM, code='vadd.f32 s0, s0, s0|bx lr', features='-fp64')
check('needs memops', 'hexagon', ('void @f(ptr %p)', 'ret void'), 'memw(r0+#0) += #0|jumpr r31', features='-memops')
for triple, code, feature in ((ARM, 'bx lr', 'execute-only'), (ARM, 'bx lr', 'no-movt'), (X86, 'ret', 'retpoline'),
                              (X86, 'ret', 'harden-sls-ret'), ('hexagon', 'jumpr r31', 'long-calls')):
    check(f'the feature {feature} is not modelled', triple, code=code, features=f'+{feature}')
    check(PROVED, triple, code=code, features=f'-{feature}')

# Restrictions.
for function, line in ((load('i32', 1), 'ldr r0, [r0]'), (load('i16', 1), 'ldrh r0, [r0]'),
                       (load('<2 x i32>', 2), 'vld1.32 {d0}, [r0]')):
    check(PROVED, ARM, function, f'{line}|bx lr', features='+neon')
    check('the address is not aligned', ARM, function, f'{line}|bx lr', features='+neon,+strict-align')
    check(PROVED, ARM, function, features='+neon,+strict-align')
check('the address is not aligned', 'armv5te-none-eabi', load('i32', 1), 'ldr r0, [r0]|bx lr')
check('not aligned to 8 bytes', 'armv5te-none-eabi', load('i64', 4), 'ldrd r0, r1, [r0]|bx lr')
for triple, code, feature in ((ARM, 'mov r1, r9|mov r9, r0|mov r9, r1|bx lr', '+reserve-r9'),
                              (ARM, 'push {r9, lr}|pop {r9, pc}', '+reserve-r9'),
                              ('hexagon', 'r3:2 = r19:18|r19:18 = r3:2|jumpr r31', '+reserved-r19')):
    check(PROVED, triple, IDENTITY, code)
    check('which is reserved', triple, IDENTITY, code, features=feature)

# llc's flags.
with open('wrong-llc.sh', 'w') as script:
    script.write('echo "f: mulss %xmm0, %xmm0; ret"')
check(PROVED, X86, IDENTITY, flags='-O0 -fast-isel --verify-machineinstrs -relocation-model pic -march=x86-64')
check(PROVED, X86, SUM, flags='-mattr -avx -mattr=+avx2 -code-model=small')
check(PROVED, 'armv7a-none-eabi', DOUBLING, flags='-float-abi hard')
for each in '-target-abi=apcs-gnu', '-relocation-model=rwpi', '-code-model=large', '-tailcallopt':
    check(f"llc's flag {each} is not modelled", ARM, flags=each)
check("llc's flag -code-model=large is not modelled", X86, flags='--code-model large')
check("llc's flag -novel is not known", X86, flags='-novel')
check("llc's flags in @more are not read", X86, flags='-O1 @more')
check('-filter-print-funcs lacks its value', X86, SUM, flags='-filter-print-funcs -mattr=+avx2')
check(PROVED, X86, flags='-mtriple=', arguments=['--triple='])
check('is wrong', X86, DOUBLING, arguments=['--llc', 'sh wrong-llc.sh'],
      flags='-enable-no-nans-fp-math -enable-no-nans-fp-math=0 -fp-contract=fast -fp-contract=on')
check('-enable-no-infs-fp-math might allow it', X86, DOUBLING, arguments=['--llc', 'sh wrong-llc.sh'],
      flags='-enable-no-infs-fp-math -enable-no-nans-fp-math=false')
check('-march=x86 changes the triple', X86, flags='-march=x86')

# An empty processor is the architecture's own, and not the one that is named elsewhere.
SECOND_VECTOR = '<8 x i32> @f(<8 x i32> %a, <8 x i32> %b) "target-cpu"=""', 'ret <8 x i32> %b'
check(PROVED, X86, SECOND_VECTOR, flags='-mcpu=haswell')
UNTUNED = '<16 x i32> @f(<16 x i32> %a, <16 x i32> %b) "tune-cpu"="" "min-legal-vector-width"="0"', 'ret <16 x i32> %b'
check('is wrong', X86, UNTUNED, 'vmovaps %ymm2, %ymm0|vmovaps %ymm3, %ymm1|ret', cpu='skx')
check('use-soft-float beside', X86, ('void @f() "use-soft-float"="true"', 'ret void'), 'ret', features='-soft-float')
check(PROVED, X86, ('ptr @f()', 'ret ptr @s'), cpu='k8', more='@s = constant [10 x i8] c"target-cpu"',
      arguments=['--cpu', 'haswell'])

# HVX's registers take floats only with a version that is named, and with one of its two kinds of arithmetic.
HVX_FLOATS = '<32 x float> @f(<32 x float> %a, <32 x float> %b)', 'ret <32 x float> %b'
for each in '+hvxv68', '+hvxv68,-hvx-qfloat,+hvx-ieee-fp':
    check(PROVED, 'hexagon', HVX_FLOATS, 'v0 = v1|jumpr r31', features=f'+hvx-length128b,{each}')
for each in '+hvx,+hvx-qfloat', '+hvxv68,-hvx-qfloat', '+hvxv68,+hvxv66':
    check('is wrong', 'hexagon', HVX_FLOATS, 'v0 = v1|jumpr r31', features=f'+hvx-length128b,{each}')
check(PROVED, 'hexagon', HVX_FLOATS, features='+hvx-length128b')
check('HVX of no stated length', 'hexagon', ('<8 x i1> @f(<8 x i1> %a)', 'ret <8 x i1> %a'), 'jumpr r31',
      features='+hvxv68')

# Module flags.
check(PROVED, X86, code='ret', more=flag('PIC Level', 'i32 2'))
check(PROVED, X86, code='ret', more=flag('override-stack-alignment', 'i32 16'))
check(PROVED, ARM, code='bx lr', more=flag('float-abi', '!"hard"'))
check('float-abi=hard is not modelled', 'armv7a-unknown-none-eabi', code='bx lr', more=flag('float-abi', '!"hard"'))
for name, value in ('override-stack-alignment', 8), ('Code Model', 4), ('kcfi', 1):
    check(f'{name}={value} is not modelled', X86, code='ret', more=flag(name, f'i32 {value}'))
check('target-abi=apcs-gnu is not modelled', ARM, code='bx lr', more=flag('target-abi', '!"apcs-gnu"'))
check('the module flag novel= is not known', X86, code='ret', more=flag('novel', '!{}'))

sys.exit('\n'.join(failures) or None)
