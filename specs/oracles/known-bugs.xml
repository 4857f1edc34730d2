<?xml version="1.0" encoding="UTF-8"?>
<!-- Where an oracle is wrong. Keep each entry as narrow as its evidence. See docs/conform.md. -->
<known-bugs>
  <bug oracle="llvm" summary="the assembler swaps the sources, which changes the NaN that results from two">
    <instances like="vaddp? %*"/>
    <instances like="vmulp? %*"/>
    <evidence>
      To use the shorter VEX prefix, LLVM 22 encodes `vmulpd %ymm8, %ymm0, %ymm1` as `vmulpd %ymm0, %ymm8, %ymm1`.
    </evidence>
  </bug>

  <bug oracle="llvm" summary="the disassembler takes the low digit of an immediate of strd for the index pc">
    <instances like="strd*, #*"/>
    <evidence>LLVM 22 calls `strd r2, r3, [r0], #15` potentially undefined, and so #31 and #255, but not #14.</evidence>
  </bug>

  <bug oracle="llvm" summary="the expansion of umul.fix.sat into halves saturates too soon">
    <instances like="*@llvm.umul.fix.sat(*i48*"/>
    <instances like="*@llvm.umul.fix.sat(*i64*"/>
    <instances like="*@llvm.umul.fix.sat(*i65*"/>
    <instances like="*@llvm.umul.fix.sat(*i128*"/>
    <evidence>
      For ARM, LLVM 22 compiles (i64 0xfffffffffffff000, i64 0x2793453, i32 57) to code that gives all ones. The product
      is 0x13c9a297f. With a scale above half the width, it tests the wrong quarter of the product.
    </evidence>
  </bug>

  <bug oracle="llvm" summary="Hexagon's cmpgei takes 1 from its constant, which wraps for the lowest number">
    <instances like="*@llvm.hexagon.C2.cmpgei(*, i32 -2147483648)*"/>
    <evidence>LLVM 19 and 22 select `cmp.gt(r0,##2147483647)`, which never holds, where every number passes.</evidence>
  </bug>

  <bug oracle="llvm" summary="a carry-less product of vectors of i64 is compiled to zero">
    <instances like="* x i64> @llvm.clmul(*"/>
    <evidence>
      For AArch64, LLVM 22 gives zero whatever the operands are. See corpus/miscompiles/aarch64-clmul-zero.
    </evidence>
  </bug>

  <bug oracle="llvm" summary="the assembler refuses some byte masks of vmov.i64 when they are written as negative">
    <instances like="vmov.i64 *, #-0x*"/>
    <evidence>
      LLVM 22 refuses `vmov.i64 q10, #-0x10000000000`. It takes the same bits as #0xffffff0000000000, and takes #-256.
    </evidence>
  </bug>

  <bug oracle="llvm" summary="the folder lets the index of get.active.lane.mask wrap at 64 bits">
    <instances like="*@llvm.get.active.lane.mask(i64 *"/>
    <instances like="*@llvm.get.active.lane.mask(i65 *"/>
    <instances like="*@llvm.get.active.lane.mask(i128 *"/>
    <evidence>LLVM 22 folds lane 1 of (i64 -1, i64 2) to true. Its reference says that the sum does not wrap.</evidence>
  </bug>

  <bug oracle="bochs-trinity" summary="XOP instructions swap the two operands that may be memory">
    <instances like="vpcmov *"/>
    <instances like="vprot? %*"/>
    <instances like="vprot? *), %*, %*"/>
    <instances like="vprot? 0x*"/>
    <instances like="vpshl? *"/>
    <instances like="vpperm *"/>
    <instances like="vpermil2p? *"/>
    <evidence>
      In Bochs 2.7 `vprotd %xmm1, %xmm6, %xmm5` rotates xmm1 by xmm6, and vpcmov selects by its second operand.
      LLVM's code for a rotation, a shift and a bit select has them the other way round. In vpperm and vpermil2
      Bochs swaps the two tables as well, unlike LLVM's code for a shuffle.
    </evidence>
  </bug>

  <bug oracle="bochs-trinity" summary="vpsha is taken as illegal">
    <instances like="vpsha? *"/>
    <evidence>
      Bochs 2.7 raises #UD for the bytes that LLVM assembles, at each lane width.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="a write mask does not suppress the faults of some loads">
    <instances like="vbroadcast?32x? *{%k*"/>
    <instances like="vbroadcast?64x? *{%k*"/>
    <instances like="vpexpand? *{%k*"/>
    <instances like="vexpandp? *{%k*"/>
    <instances like="vcvt*ps2*qq *{%k*"/>
    <instances like="vcvt*dq2pd *{%k*"/>
    <instances like="vcvtps2pd *{%k*"/>
    <instances like="vcvtph2ps *{%k*"/>
    <adds-faults/>
    <evidence>
      Intel puts these in exception classes that suppress faults. Bochs 2.7 loads the whole operand: `vcvtph2ps` faults
      even when no lane is enabled. Its own tracker lists loads that lack masking (bochs-emu/Bochs, number 2).
    </evidence>
  </bug>

  <bug oracle="bochs" summary="EVEX vmovddup to an xmm register loads too much">
    <instances like="vmovddup *%xmm*"/>
    <adds-faults/>
    <evidence>The operand has 8 bytes, but Bochs 2.7 faults when they are the last 8 of a page.</evidence>
  </bug>

  <bug oracle="bochs" summary="a write mask suppresses the faults of a block that is extracted to memory">
    <instances like="vextract?32x? *{%k*"/>
    <instances like="vextract?64x? *{%k*"/>
    <misses-fault like="the access leaves the page"/>
    <evidence>
      Intel puts these in the exception class E6NF, which suppresses no faults. Bochs 2.7 touches only enabled lanes.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="vpbroadcastm keeps the upper bits of its destination">
    <instances like="vpbroadcastm??? *%xmm*"/>
    <instances like="vpbroadcastm??? *%ymm*"/>
    <evidence>Every EVEX instruction clears the bits above its destination. In Bochs 2.7 these keep them.</evidence>
  </bug>

  <bug oracle="bochs" summary="compressing all 32 or 64 lanes does nothing">
    <instances like="vpcompressb %zmm*{%k*"/>
    <instances like="vpcompressw %zmm*{%k*"/>
    <misses-fault like="the access leaves the page"/>
    <inputs lane-width="32" from="0xffffffff"/>
    <evidence>
      With a mask of all ones, Bochs 2.7 writes no lane: its shift to make a mask of that many lanes overflows.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="masked vpexpandb and vpexpandw from memory lose lanes">
    <instances like="vpexpandb *), *{%k*"/>
    <instances like="vpexpandw *), *{%k*"/>
    <!-- An absolute address is longer than any register's name. -->
    <instances like="vpexpandb ???????*, *{%k*"/>
    <instances like="vpexpandw ???????*, *{%k*"/>
    <evidence>
      With the mask 0x6d49, lane 14 should get byte 7. Bochs 2.7 gives zero, as if the mask applied to the load.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="an unsigned integer with its top bit set is rounded wrongly">
    <instances like="vcvtusi2ss *"/>
    <instances like="vcvtusi2ssl *"/>
    <instances like="vcvtusi2sdq *"/>
    <instances like="vcvtusi2sd *%r*, %xmm*"/>
    <instances like="vcvtudq2ps *"/>
    <instances like="vcvtuqq2pd *"/>
    <inputs lane-width="32" from="0x80000000" to="0xffffffff"/>
    <evidence>
      Bochs 2.7 halves the integer and forgets the bit that falls out, so 0xf63dec81, which is past a tie, rounds down.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="some doubles that truncate to an unsigned 64-bit integer are taken as out of range">
    <instances like="vcvttpd2uqq *"/>
    <instances like="vcvttsd2usi* *, %r*"/>
    <inputs lane-width="64" from="0xbfe0000000000000" to="0xbfefffffffffffff"/>
    <inputs lane-width="64" from="0x43e0000000000000" to="0x43efffffffffffff"/>
    <evidence>
      Bochs 2.7 gives all ones for -0.8, though its conversions of floats, and to 32 bits, give zero. It does the same
      for 0x43e5877f89cc05b2, which is exactly 0xac3bfc4e602d9000.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="vcvtps2ph rounds wrongly">
    <instances like="vcvtps2ph *"/>
    <evidence>Bochs 2.7 does not round the tie 0x3e801000 to the even 0x3400, as a processor with F16C does.</evidence>
  </bug>

  <bug oracle="bochs-trinity" summary="TBM's instructions on the lowest bits are taken as illegal">
    <instances like="blc*"/>
    <instances like="blsfill*"/>
    <instances like="blsic*"/>
    <instances like="t1mskc*"/>
    <instances like="tzmsk*"/>
    <evidence>
      In Bochs 2.7, 8f e9 78 01 d0 (blsfill %eax, %eax, in XOP map 9) raises #UD, while the same bytes with map 8, which
      are no instruction, run.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="a 16-bit mask that is shifted by 15 becomes zero">
    <instances like="kshift?w $15,*"/>
    <evidence>
      Bochs 2.7 gives 0 for 0xffff shifted right by 15. The manual keeps counts up to 15, as Bochs does up to 7, 31
      and 63 at the other widths.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="a shift of quadwords by exactly 64 does nothing">
    <instances like="vpsrlq $64,*"/>
    <evidence>Bochs 2.7 returns the source. A processor's VEX vpsrlq gives zero.</evidence>
  </bug>

  <bug oracle="bochs" summary="a shift of quadwords by a vector's count of exactly 64 does nothing">
    <instances like="vpsrlq *"/>
    <instances like="vpsravq *"/>
    <inputs lane-width="64" from="64" to="64"/>
    <inputs lane-width="32" from="64" to="64"/> <!-- An intrinsic's count may be an i32. -->
    <evidence>
      Bochs 2.7 returns the source. The manual shifts every bit out, as a processor's VEX vpsrlq does.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="vpdpwssds wraps the sum of its two products">
    <instances like="vpdpwssds *"/>
    <inputs lane-width="32" from="2147516416" to="2147516416"/>
    <evidence>
      With all four words 0x8000 the products sum to 2^31, which the manual saturates and Bochs 2.7 makes negative.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="a mask does not suppress the faults of vpmovsx and vpmovzx">
    <instances like="vpmov?x* *{%k*"/>
    <adds-faults/>
    <evidence>
      The manual puts them in exception class E5, which has fault suppression, and later versions of Bochs load
      them under the mask.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="the affine transformations invert every bit">
    <instances like="gf2p8affine*"/>
    <instances like="vgf2p8affine*"/>
    <evidence>
      Bochs 2.7 gives the complement of the sum. LLVM reverses bytes with the matrix 0x8040201008040201 and the
      constant 0, which under Bochs would invert them too.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="vpconflict gives wrong results">
    <instances like="vpconflict*"/>
    <evidence>Bochs 2.7 disagrees with SIMDe's portable code for the conflict intrinsics.</evidence>
  </bug>

  <bug oracle="bochs" summary="vpshufbitqmb gives wrong results">
    <instances like="vpshufbitqmb *"/>
    <evidence>Bochs 2.7 disagrees with SIMDe's portable code for the bitshuffle intrinsics.</evidence>
  </bug>

  <bug oracle="bochs" summary="masked vpmultishiftqb gives wrong results">
    <instances like="vpmultishiftqb *{%k*"/>
    <evidence>
      Bochs 2.7 disagrees with SIMDe's portable code for the masked intrinsics, and agrees on the others.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="masked vpbroadcastb from memory gives wrong results">
    <instances like="vpbroadcastb *), *{%k*"/>
    <instances like="vpbroadcastb 0x*{%k*"/>
    <evidence>
      Bochs 2.7 disagrees with SIMDe's portable code when the source is in memory and there is a mask.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="EVEX vpinsrb and vpextrw scale a short displacement wrongly">
    <instances like="vpinsrb *), *"/>
    <instances like="vpextrw *)"/>
    <evidence>
      In Bochs 2.7, `vpinsrb $249, -1(%r12,%r12), %xmm12, %xmm17` loads from a byte too low, and
      `vpextrw $114, %xmm16, -14(%r14,%rcx)` faults though it names bytes 4092 and 4093 of a page.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="vrndscale rounds one and a half steps down to one">
    <instances like="vrndscale*"/>
    <inputs lane-width="32" from="0x38400000" to="0x3f400000"/>
    <inputs lane-width="32" from="0xb8400000" to="0xbf400000"/>
    <inputs lane-width="64" from="0x3f08000000000000" to="0x3fe8000000000000"/>
    <inputs lane-width="64" from="0xbf08000000000000" to="0xbfe8000000000000"/>
    <evidence>
      To one fraction bit, 0.75 is a tie between one step and two, and the even one is 1.0. Bochs 2.7 gives 0.5.
    </evidence>
  </bug>

  <bug oracle="bochs-trinity" summary="FMA4 instructions swap the two operands that may be memory">
    <instances like="vf*m*add?? *"/>
    <instances like="vf*m*sub?? *"/>
    <evidence>
      Bochs 2.7 adds the second source and multiplies by the third. LLVM's code for an fma does the opposite.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="a vector of indices in one of the upper sixteen registers is taken as illegal">
    <instances like="v*(*mm16*)*"/>
    <instances like="v*(*mm17*)*"/>
    <instances like="v*(*mm18*)*"/>
    <instances like="v*(*mm19*)*"/>
    <instances like="v*(*mm2?,*)*"/>
    <instances like="v*(*mm2?)*"/>
    <instances like="v*(*mm3?,*)*"/>
    <instances like="v*(*mm3?)*"/>
    <evidence>Bochs 2.7 raises #UD for `vpscatterdq %xmm26, (%rdi,%xmm26){%k3}`, and runs the lower sixteen.</evidence>
  </bug>

  <bug oracle="bochs" summary="a gather into a ymm register by 512 bits of indices keeps the upper bits">
    <instances like="v*gatherq*(*%zmm*), %ymm*"/>
    <evidence>Every EVEX instruction clears the bits above its destination. In Bochs 2.7 these keep them.</evidence>
  </bug>

  <bug oracle="bochs" summary="an aligned move with an empty mask checks its alignment">
    <instances like="vmovdqa?? *{%k*"/>
    <instances like="vmovap? *{%k*"/>
    <adds-faults/>
    <evidence>
      Bochs follows the manual's exception class E1. Others report that Emerald Rapids and Zen 4 do not fault, and LLVM
      uses these for masked accesses whose pointer need be aligned only if a lane is enabled.
    </evidence>
  </bug>

  <bug oracle="host" summary="SHA instructions take misaligned memory">
    <instances like="sha*"/>
    <misses-fault like="*aligned*"/>
    <evidence>
      Intel puts them in exception class 4, in which legacy code needs alignment. An AMD EPYC does not check.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="the mantissa of a subnormal double is twice too large">
    <instances like="vgetmant?d *"/>
    <inputs lane-width="64" from="1" to="0x000fffffffffffff"/>
    <inputs lane-width="64" from="0x8000000000000001" to="0x800fffffffffffff"/>
    <evidence>
      Bochs 2.7 gives 2.875 for the interval from 1 to 2. Its source adds the hidden bit to the exponent.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="a comparison of magnitudes does not order two zeros">
    <instances like="vrange?? *"/>
    <inputs lane-width="32" from="0x80000000"/>
    <evidence>
      The manual's tables give -0 as the lesser magnitude of -0 and +0. Bochs 2.7 gives the second operand.
    </evidence>
  </bug>

  <bug oracle="bochs" summary="scaling far down gives zero even when rounding away from it">
    <instances like="vscalef?? *{rd-sae}*"/>
    <instances like="vscalef?? *{ru-sae}*"/>
    <inputs lane-width="32" from="0xc0e00000" to="0xffefffff"/>
    <evidence>
      Rounding down, Bochs 2.7 scales 0xe0000000 by itself to -0, but 0xcf415258 by itself to the first number below.
    </evidence>
  </bug>

  <bug oracle="qemu-arm" summary="a :256 qualifier is checked for only 16 bytes">
    <instances like="v*:256]*"/>
    <misses-fault like="*aligned to 32 bytes"/>
    <evidence>
      QEMU 7.2 runs `vld1.8 {d6, d7, d8, d9}, [lr:256]` at 0x20000010. Its function pow2_align gives 16 bytes for 32, with a
      comment that says so, and later versions give 32.
    </evidence>
  </bug>

  <bug oracle="qemu-aarch64" summary="a negative fixed-point number in a scalar half is extended to 32 bits">
    <instances like="fcvtzs h*, #*"/>
    <inputs lane-width="16" from="0x8000" to="0xffff"/>
    <evidence>
      QEMU 7.2 leaves 0xffffffd5 in s4 after `fcvtzs h4, h4, #16` of 0x9162. In Arm's pseudocode the result has 16 bits,
      and a write to a register clears the rest of it, as QEMU does for the form without an immediate.
    </evidence>
  </bug>

  <bug oracle="qemu-hexagon" summary="a vector store that is turned off repeats the last one that faulted">
    <instances like="*if (*p?)vmem*"/>
    <adds-faults/>
    <evidence>
      With p0 false, `if (p0) vmem(r1+#0) = v0` does nothing under QEMU 7.2, also in the handler of a scalar store's
      SIGSEGV. In the handler of a vector store's SIGSEGV it faults.
    </evidence>
  </bug>

  <bug oracle="qemu-hexagon" summary="a fused multiply-subtract loses the sign of a zero factor">
    <instances like="*-= sfmpy(*"/>
    <inputs lane-width="32" from="0"/>
    <evidence>
      With r0 = -0, r2 = +0 and r3 negative, `r0 -= sfmpy(r2,r3)` is -0 - -0, which is +0. QEMU 7.2 gives -0. Its source
      negates the first factor by subtracting it from zero, which leaves +0 as it is.
    </evidence>
  </bug>

  <bug oracle="qemu-hexagon" summary="a misaligned scalar access does not fault">
    <instances like="*mem*"/>
    <misses-fault like="*aligned*"/>
    <evidence>
      The architecture raises an exception for a load or a store that is not aligned to its size. QEMU 7.2 makes the access.
    </evidence>
  </bug>
</known-bugs>
