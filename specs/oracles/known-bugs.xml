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
