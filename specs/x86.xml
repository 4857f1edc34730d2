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
  <feature name="prfchw"/>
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

  <!-- No instruction needs these, but they change how values are passed. -->
  <feature name="prefer-256-bit"/>
  <feature name="soft-float" restricts="true"/>

  <!-- What follows from LLVM's other features. known/features/x86.xml has them all. -->
  <implication features="avx10.1"
               implies="avx512vl avx512dq avx512cd avx512ifma avx512vnni avx512vpopcntdq avx512vbmi avx512vbmi2
                        avx512bitalg avx512bf16 avx512fp16"/>
  <implication features="avx10.1-512 avx10.2" implies="avx10.1"/>
  <implication features="avx10.2-512" implies="avx10.2"/>
  <implication features="avxneconvert avxvnniint8 avxvnniint16 sha512 sm4" implies="avx2"/>
  <implication features="sm3" implies="avx"/>
  <implication features="kl" implies="sse2"/>
  <implication features="widekl" implies="kl"/>
  <implication features="retpoline" implies="retpoline-indirect-branches retpoline-indirect-calls"/>
  <implication features="retpoline-external-thunk" implies="retpoline-indirect-calls"/>
  <implication features="seses" implies="lvi-cfi"/>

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

  <!-- Processors by LLVM's names, with those of their features that are named above. -->
  <cpu names="x86-64 generic"/>
  <cpu names="k8 athlon64 opteron athlon-fx" features="prfchw"/>
  <cpu names="nocona" features="sse3 cx16"/>
  <cpu names="k8-sse3 athlon64-sse3 opteron-sse3" extends="nocona" features="prfchw"/>
  <cpu names="core2 core_2_duo_ssse3" features="ssse3 cx16 sahf"/>
  <cpu names="atom bonnell" extends="core2" features="movbe"/>
  <cpu names="penryn core_2_duo_sse4_1" extends="core2" features="sse4.1"/>
  <cpu names="x86-64-v2 nehalem corei7 core_i7_sse4_2" extends="core2" features="sse4.2 popcnt crc32"/>
  <cpu names="westmere core_aes_pclmulqdq" extends="nehalem" features="pclmul"/>
  <cpu names="silvermont slm atom_sse4_2" extends="westmere" features="movbe prfchw"/>
  <cpu names="goldmont goldmont-plus goldmont_plus atom_sse4_2_movbe" extends="silvermont" features="aes sha"/>
  <cpu names="tremont" extends="goldmont" features="gfni"/>
  <cpu names="sandybridge corei7-avx core_2nd_gen_avx" extends="westmere" features="avx"/>
  <cpu names="ivybridge core-avx-i core_3rd_gen_avx" extends="sandybridge" features="f16c"/>
  <cpu names="x86-64-v3" extends="x86-64-v2" features="avx2 f16c fma bmi bmi2 lzcnt movbe"/>
  <cpu names="x86-64-v4" extends="x86-64-v3" features="avx512vl avx512bw avx512dq avx512cd prefer-256-bit"/>
  <cpu names="haswell core-avx2 core_4th_gen_avx core_4th_gen_avx_tsx" extends="x86-64-v3" features="pclmul"/>
  <cpu names="broadwell core_5th_gen_avx core_5th_gen_avx_tsx" extends="haswell" features="adx prfchw"/>
  <cpu names="skylake" extends="broadwell" features="aes"/>
  <cpu names="alderlake raptorlake meteorlake gracemont" extends="skylake" features="sha gfni vaes vpclmulqdq avxvnni"/>
  <cpu names="sierraforest grandridge arrowlake arrowlake-s arrowlake_s lunarlake pantherlake wildcatlake
              clearwaterforest"
       extends="alderlake" features="avxifma"/>
  <cpu names="knl mic_avx512" extends="skylake" features="avx512cd"/>
  <cpu names="knm" extends="knl" features="avx512vpopcntdq"/>
  <cpu names="skylake-avx512 skylake_avx512 skx" extends="x86-64-v4" features="pclmul adx aes prfchw"/>
  <cpu names="cascadelake" extends="skx" features="avx512vnni"/>
  <cpu names="cooperlake" extends="cascadelake" features="avx512bf16"/>
  <cpu names="cannonlake" extends="skx" features="avx512ifma avx512vbmi sha"/>
  <cpu names="icelake-client icelake_client icelake-server icelake_server rocketlake" extends="cannonlake"
       features="avx512vbmi2 avx512vnni avx512bitalg avx512vpopcntdq gfni vaes vpclmulqdq"/>
  <cpu names="tigerlake" extends="icelake-client" features="avx512vp2intersect"/>
  <cpu names="sapphirerapids emeraldrapids graniterapids graniterapids-d graniterapids_d" extends="icelake-server"
       features="avx512bf16 avx512fp16 avxvnni"/>
  <cpu names="diamondrapids" extends="graniterapids" features="avxifma"/>
  <cpu names="novalake" extends="pantherlake" features="avx10.2"/>
  <cpu names="amdfam10 barcelona" features="sse4a cx16 sahf popcnt lzcnt prfchw"/>
  <cpu names="btver1" extends="amdfam10" features="ssse3"/>
  <cpu names="btver2" extends="btver1" features="f16c crc32 aes pclmul bmi movbe"/>
  <cpu names="bdver1" extends="amdfam10" features="xop crc32 aes pclmul"/>
  <cpu names="bdver2 bdver3" extends="bdver1" features="f16c fma bmi tbm"/>
  <cpu names="bdver4" extends="bdver2" features="avx2 bmi2 movbe"/>
  <cpu names="znver1 znver2" extends="skylake" features="sse4a sha"/>
  <cpu names="znver3" extends="znver2" features="vaes vpclmulqdq"/>
  <cpu names="znver4" extends="znver3"
       features="avx512vl avx512dq avx512cd avx512ifma avx512vbmi avx512vbmi2 avx512vnni avx512bitalg avx512vpopcntdq
                 avx512bf16 gfni"/>
  <cpu names="znver5" extends="znver4" features="avx512vp2intersect avxvnni"/>

  <architecture names="x86_64" cpu="x86-64" features="64bit x87 mmx cmov cx8 fxsr sse2"/>

  <convention stack-pointer="rsp" stack-alignment="16" red-zone="128">
    <preserved class="gr64" registers="rbx rbp r{12-15}"/>
    <sequence name="integer_arguments" class="gr64" registers="rdi rsi rdx rcx r8 r9"/>
    <sequence name="vector_arguments" class="zmm" registers="zmm{0-7}"/>
    <sequence name="vector_count" class="gr8" registers="al"/>
    <sequence name="integer_results" class="gr64" registers="rax rdx rcx"/>
    <sequence name="float_results" class="zmm" registers="zmm{0-1}"/>
    <sequence name="vector_results" class="zmm" registers="zmm{0-3}"/>
    <sequence name="frame_pointer" class="gr64" registers="rbp"/>
  </convention>
</target>
