<?xml version="1.0" encoding="UTF-8"?>
<target name="arm" triple="armv7a-unknown-linux-gnueabihf" comment="@">
  <layout pointer-width="32" scalar-alignment="8" vector-alignment="8"/>
  <assembler cpu="cortex-a55" features="+neon,+crc,+dotprod,+fullfp16,+aes,+sha2,+i8mm,+v8.3a"/>

  <!-- LLVM's names, and LLVM's implications. -->
  <feature name="v4t"/>
  <feature name="v5t" implies="v4t"/>
  <feature name="v5te" implies="v5t"/>
  <feature name="v6" implies="v5te"/>
  <feature name="v6k" implies="v6"/>
  <feature name="v6t2" implies="v6k"/>
  <feature name="v7" implies="v6t2"/>
  <feature name="v8" implies="v7"/>
  <feature name="v8.1a" implies="v8"/>
  <feature name="v8.2a" implies="v8.1a"/>
  <feature name="v8.3a" implies="v8.2a"/>
  <feature name="dsp"/>
  <feature name="hwdiv"/>
  <feature name="hwdiv-arm"/>
  <feature name="crc"/>

  <feature name="d32"/>
  <feature name="fp64"/>
  <feature name="fp16"/>
  <feature name="vfp2" implies="fp64"/>
  <feature name="vfp3" implies="vfp2 d32"/>
  <feature name="vfp4" implies="vfp3 fp16"/>
  <feature name="fp-armv8" implies="vfp4"/>
  <feature name="fullfp16" implies="fp16"/>
  <feature name="neon" implies="vfp3"/>
  <feature name="dotprod" implies="neon"/>
  <feature name="i8mm" implies="neon"/>
  <feature name="aes" implies="neon"/>
  <feature name="sha2" implies="neon"/>

  <!-- Only LLVM's patterns can use it. -->
  <feature name="mve"/>

  <!-- No instruction needs these, but they change how a function is compiled. -->
  <feature name="thumb-mode"/>
  <feature name="soft-float"/>

  <base features="v7 dsp vfp3"/>

  <file width="32" count="16" reserved="sp pc">
    <class name="gpr" registers="r{0-12} sp lr"/>
    <class name="gpr_alias" first="9" registers="sb sl fp ip r13 r14"/>
    <class name="program_counter" first="15" registers="pc"/>
    <!-- No instruction names a pair. Its halves are %x:lo and %x:hi. -->
    <class name="gpr_pair" width="64" registers="r0_r1 r2_r3 r4_r5 r6_r7 r8_r9 r10_r11"/>
  </file>

  <file width="32" count="64">
    <class name="spr" registers="s{0-31}"/>
    <class name="dpr" width="64" registers="d{0-31}"/>
    <class name="qpr" width="128" registers="q{0-15}"/>
    <!-- A multiplication by one lane reaches only these. -->
    <class name="dpr_8" width="64" registers="d{0-7}"/>
    <class name="dpr_vfp2" width="64" registers="d{0-15}"/>
    <!-- The halves of d16 to d31, which no instruction can name. -->
    <class name="upper_word" first="32" registers="s{32-63}"/>
  </file>

  <file width="1" count="4" role="flags">
    <class name="status" registers="nf zf cf vf"/>
  </file>

  <file width="1" count="4" role="flags">
    <class name="float_status" registers="fpscr_n fpscr_z fpscr_c fpscr_v"/>
  </file>

  <file width="1" count="4" role="flags">
    <class name="lane_status" registers="ge{0-3}"/>
  </file>

  <file width="16" count="1">
    <class name="lane_predicate" registers="vpr"/>
  </file>

  <view name="lo" from="gpr_pair" class="gpr" slot="0"/>
  <view name="hi" from="gpr_pair" class="gpr" slot="1"/>
  <view name="lo" from="qpr" class="dpr" slot="0"/>
  <view name="hi" from="qpr" class="dpr" slot="1"/>
  <view name="lo" from="dpr" class="spr" slot="0"/>
  <view name="hi" from="dpr" class="spr" slot="1"/>
  <!-- The 32-bit lanes of a D or Q register, which must then be one of those that S registers overlap. -->
  <view name="s0" class="spr" slot="0"/>
  <view name="s1" class="spr" slot="1"/>
  <view name="s2" class="spr" slot="2"/>
  <view name="s3" class="spr" slot="3"/>

  <!-- The usual classes. -->
  <holds class="lane_predicate" kind="mask" from="2" layout="replicated" requires="mve"/>
  <holds class="gpr" kind="integer"/>
  <holds class="gpr_pair" kind="integer" from="33"/>
  <holds class="spr" kind="float"/>
  <holds class="dpr" kind="float"/>
  <holds class="dpr" kind="vector" to="32" layout="promoted"/>
  <holds class="dpr" kind="vector"/>
  <holds class="qpr" kind="vector" from="65"/>
  <holds class="dpr" kind="mask" to="8" layout="promoted"/>
  <holds class="qpr" kind="mask" from="2" to="16" layout="promoted"/>

  <!-- Those that a rule can ask for with `place`. -->
  <holds class="gpr" kind="float"/>
  <holds class="gpr_pair" kind="float" from="64"/>
  <holds class="gpr" kind="vector"/>
  <holds class="spr" kind="integer"/>
  <holds class="dpr" kind="integer"/>
  <holds class="qpr" kind="vector" to="64" layout="promoted"/>

  <!-- Processors by LLVM's names, with those of their features that are named above. -->
  <cpu names="generic"/>
  <cpu names="arm7tdmi" features="v4t"/>
  <cpu names="arm926ej-s arm10e xscale" features="v5te dsp"/>
  <cpu names="arm1136j-s arm1176jz-s" features="v6 dsp"/>
  <cpu names="arm1136jf-s arm1176jzf-s mpcore" features="v6k dsp vfp2"/>
  <cpu names="cortex-a8" features="v7 dsp neon"/>
  <cpu names="cortex-a9" extends="cortex-a8" features="fp16"/>
  <cpu names="cortex-a5" extends="cortex-a8" features="vfp4"/>
  <cpu names="cortex-a7 cortex-a12 cortex-a15 cortex-a17 krait swift" extends="cortex-a5" features="hwdiv hwdiv-arm"/>
  <cpu names="cortex-a32 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 cyclone exynos-m3 kryo"
       extends="cortex-a7" features="v8 fp-armv8 crc aes sha2"/>
  <cpu names="cortex-a55 cortex-a75" extends="cortex-a53" features="v8.2a dotprod"/>
  <cpu names="cortex-a76 cortex-a77 cortex-a78 cortex-x1 neoverse-n1" extends="cortex-a55" features="fullfp16"/>

  <!-- The first that matches a triple counts. The profiles that have only Thumb are not among them. -->
  <architecture names="arm armv4t" cpu="generic" features="v4t"/>
  <architecture names="armv5te" cpu="generic" features="v5te dsp"/>
  <architecture names="armv6 armv6k armv6kz" cpu="generic" features="v6k dsp vfp2"/>
  <architecture names="armv6t2" cpu="generic" features="v6t2 dsp"/>
  <architecture names="armv7 armv7a armv7l armv7hl" cpu="generic" features="v7 dsp vfp3"/>
  <architecture names="armv7ve" cpu="generic" features="v7 dsp vfp3 hwdiv hwdiv-arm"/>
  <architecture names="armv8 armv8a armv8l" cpu="cortex-a53"/>
  <architecture names="armv8.?a" cpu="cortex-a53" features="v8.2a"/>
  <architecture names="armeb" cpu="generic" features="v4t" endian="big"/>
  <architecture names="armebv7 armebv7a armv7eb armv7aeb" cpu="generic" features="v7 dsp vfp3" endian="big"/>
  <architecture names="armebv8 armebv8a" cpu="cortex-a53" endian="big"/>

  <convention stack-pointer="sp" stack-alignment="8" link="lr">
    <preserved class="gpr" registers="r{4-11}"/>
    <preserved class="dpr" registers="d{8-15}"/>
    <sequence name="core" class="gpr" registers="r{0-3}"/>
    <sequence name="singles" class="spr" registers="s{0-15}"/>
    <sequence name="doubles" class="dpr" registers="d{0-7}"/>
    <sequence name="quads" class="qpr" registers="q{0-3}"/>
  </convention>
</target>
