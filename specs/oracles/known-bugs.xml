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
    <evidence>
      In Bochs 2.7 `vprotd %xmm1, %xmm6, %xmm5` rotates xmm1 by xmm6, and vpcmov selects by its second operand.
      LLVM's code for a rotation, a shift and a bit select has them the other way round.
    </evidence>
  </bug>

  <bug oracle="bochs-trinity" summary="vpsha is taken as illegal">
    <instances like="vpsha? *"/>
    <evidence>
      Bochs 2.7 raises #UD for the bytes that LLVM assembles, at each lane width.
    </evidence>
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
    <evidence>Bochs 2.7 disagrees with SIMDe's portable code for the masked intrinsics, and agrees on the others.</evidence>
  </bug>

  <bug oracle="bochs" summary="masked vpbroadcastb from memory gives wrong results">
    <instances like="vpbroadcastb *), *{%k*"/>
    <instances like="vpbroadcastb 0x*{%k*"/>
    <evidence>Bochs 2.7 disagrees with SIMDe's portable code when the source is in memory and there is a mask.</evidence>
  </bug>

  <bug oracle="qemu-arm" summary="a :256 qualifier is checked for only 16 bytes">
    <instances like="v*:256]*"/>
    <misses-fault like="*aligned to 32 bytes"/>
    <evidence>
      QEMU 7.2 runs `vld1.8 {d6, d7, d8, d9}, [lr:256]` at 0x20000010. Its function pow2_align gives 16 bytes for 32, with a
      comment that says so, and later versions give 32.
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
