<?xml version="1.0" encoding="UTF-8"?>
<target name="x86" triple="x86_64-unknown-linux-gnu" register-prefix="%" comment="#">
  <layout pointer-width="64" scalar-alignment="16" vector-alignment="16"/>
  <!-- LLVM's x86 assembler takes every instruction, whatever the features. -->
  <assembler cpu="x86-64"/>

  <!-- LLVM's names, and LLVM's implications. -->
  <feature name="64bit"/>
  <feature name="x87"/>
  <feature name="mmx"/>
  <feature name="cmov"/>
  <feature name="cx8"/>
  <feature name="cx16" implies="cx8"/>
  <feature name="fxsr"/>
  <feature name="sahf"/>
  <feature name="popcnt"/>
  <feature name="crc32"/>
  <feature name="lzcnt"/>
  <feature name="movbe"/>
  <feature name="bmi"/>
  <feature name="bmi2"/>
  <feature name="tbm"/>
  <feature name="adx"/>
  <feature name="evex512"/>

  <feature name="sse"/>
  <feature name="sse2" implies="sse"/>
  <feature name="sse3" implies="sse2"/>
  <feature name="ssse3" implies="sse3"/>
  <feature name="sse4.1" implies="ssse3"/>
  <feature name="sse4.2" implies="sse4.1"/>
  <feature name="sse4a" implies="sse3"/>
  <feature name="aes" implies="sse2"/>
  <feature name="pclmul" implies="sse2"/>
  <feature name="sha" implies="sse2"/>
  <feature name="gfni" implies="sse2"/>

  <feature name="avx" implies="sse4.2"/>
  <feature name="avx2" implies="avx"/>
  <feature name="f16c" implies="avx"/>
  <feature name="fma" implies="avx"/>
  <feature name="fma4" implies="avx sse4a"/>
  <feature name="xop" implies="fma4"/>
  <feature name="vaes" implies="avx2 aes"/>
  <feature name="vpclmulqdq" implies="avx pclmul"/>
  <feature name="avxvnni" implies="avx2"/>
  <feature name="avxifma" implies="avx2"/>

  <feature name="avx512f" implies="avx2 f16c fma"/>
  <feature name="avx512vl" implies="avx512f"/>
  <feature name="avx512bw" implies="avx512f"/>
  <feature name="avx512dq" implies="avx512f"/>
  <feature name="avx512cd" implies="avx512f"/>
  <feature name="avx512ifma" implies="avx512f"/>
  <feature name="avx512vnni" implies="avx512f"/>
  <feature name="avx512vpopcntdq" implies="avx512f"/>
  <feature name="avx512vp2intersect" implies="avx512f"/>
  <feature name="avx512vbmi" implies="avx512bw"/>
  <feature name="avx512vbmi2" implies="avx512bw"/>
  <feature name="avx512bitalg" implies="avx512bw"/>
  <feature name="avx512bf16" implies="avx512bw"/>
  <feature name="avx512fp16" implies="avx512bw"/>

  <base features="64bit x87 mmx cmov cx8 fxsr sse2"/>

  <!-- Registers are listed in the order of their encodings. -->
  <file width="64" count="16" reserved="rsp">
    <class name="gr64" registers="rax rcx rdx rbx rsp rbp rsi rdi r{8-15}"/>
    <class name="gr32" width="32" registers="eax ecx edx ebx esp ebp esi edi r{8-15}d"/>
    <class name="gr16" width="16" registers="ax cx dx bx sp bp si di r{8-15}w"/>
    <class name="gr8" width="8" registers="al cl dl bl spl bpl sil dil r{8-15}b"/>
    <class name="gr8_high" width="8" offset="8" registers="ah ch dh bh"/>
    <class name="gr8_count" width="8" first="1" registers="cl"/>
  </file>

  <file width="512" count="32">
    <class name="zmm" registers="zmm{0-31}"/>
    <class name="ymm" width="256" registers="ymm{0-31}"/>
    <class name="xmm" width="128" registers="xmm{0-31}"/>
    <!-- Only EVEX reaches the upper sixteen. -->
    <class name="ymm_low" width="256" registers="ymm{0-15}"/>
    <class name="xmm_low" width="128" registers="xmm{0-15}"/>
    <class name="xmm_first" width="128" registers="xmm0"/>
  </file>

  <file width="64" count="8">
    <class name="kreg" registers="k{0-7}"/>
    <class name="kreg_mask" first="1" registers="k{1-7}"/>
  </file>

  <file width="1" count="6" role="flags">
    <class name="status" registers="cf pf af zf sf of"/>
  </file>

  <view name="r8" class="gr8"/>
  <view name="r16" class="gr16"/>
  <view name="r32" class="gr32"/>
  <view name="r64" class="gr64"/>
  <view name="high" class="gr8_high"/>
  <view name="xmm" class="xmm"/>
  <view name="ymm" class="ymm"/>
  <view name="zmm" class="zmm"/>

  <!-- The usual classes. -->
  <holds class="gr8" kind="integer"/>
  <holds class="gr16" kind="integer"/>
  <holds class="gr32" kind="integer"/>
  <holds class="gr64" kind="integer"/>
  <holds class="xmm" kind="float"/>
  <holds class="xmm" kind="vector"/>
  <holds class="ymm" kind="vector"/>
  <holds class="zmm" kind="vector"/>
  <holds class="kreg" kind="mask" requires="avx512f"/>
  <holds class="xmm" kind="mask" from="2" to="16" layout="promoted"/>
  <holds class="ymm" kind="mask" from="4" to="32" layout="promoted"/>

  <!-- Those that a rule can ask for with `place`. -->
  <holds class="gr32" kind="float"/>
  <holds class="gr64" kind="float"/>
  <holds class="gr32" kind="mask"/>
  <holds class="gr64" kind="mask"/>
  <holds class="xmm" kind="integer" to="64"/>
  <holds class="kreg" kind="integer" requires="avx512f"/>
</target>
