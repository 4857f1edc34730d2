<?xml version="1.0" encoding="UTF-8"?>
<target name="arm" triple="armv7a-unknown-linux-gnueabihf" comment="@">
  <layout pointer-width="32" scalar-alignment="8" vector-alignment="8"/>
  <assembler cpu="cortex-a55" features="+neon,+crc,+dotprod,+fullfp16,+aes,+sha2,+i8mm,+v8.3a,+sb"/>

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

  <!-- Thumb has a few instructions of its own, and other limits on the rest. The M profile has nothing else. -->
  <feature name="thumb-mode" restricts="true"/>
  <feature name="mclass" restricts="true"/>

  <!-- No instruction needs these, but they change how a function is compiled. -->
  <feature name="soft-float" restricts="true"/>
  <feature name="read-tp-tpidrurw"/>
  <feature name="read-tp-tpidrprw"/>

  <feature name="strict-align" restricts="true"/>
  <feature name="reserve-r9" restricts="true"/>
  <feature name="fix-cortex-a57-aes-1742098" restricts="true"/>

  <!-- How LLVM's other features bear on those. known/features/arm.xml has them all. -->
  <implication features="v6m" implies="v6"/>
  <implication features="v8m" implies="v6m"/>
  <implication features="v6t2" implies="v8m thumb2"/>
  <implication features="v7" implies="v7clrex"/>
  <implication features="v8" implies="acquire-release perfmon"/>
  <implication features="v8.4a" implies="v8.3a dotprod"/>
  <implication features="v8.5a" implies="v8.4a"/>
  <implication features="v8.6a" implies="v8.5a bf16 i8mm"/>
  <implication features="v8.7a v9.1a" implies="v8.6a"/>
  <implication features="v8.8a v9.2a" implies="v8.7a"/>
  <implication features="v8.9a v9.3a" implies="v8.8a"/>
  <implication features="v9a" implies="v8.5a"/>
  <implication features="v9.1a" implies="v9a"/>
  <implication features="v9.2a" implies="v9.1a"/>
  <implication features="v9.3a" implies="v9.2a"/>
  <implication features="v9.4a" implies="v9.3a v8.9a"/>
  <implication features="v9.5a" implies="v9.4a"/>
  <implication features="v9.6a" implies="v9.5a"/>
  <implication features="v9.7a" implies="v9.6a"/>
  <implication features="virtualization" implies="hwdiv hwdiv-arm"/>
  <implication features="crypto" implies="aes sha2"/>
  <implication features="bf16" implies="neon"/>
  <implication features="exynos" implies="crc crypto hwdiv hwdiv-arm"/>

  <!-- Each floating-point unit has forms with 16 registers (d16), with single precision only (sp), and with both. -->
  <implication features="fpregs16 fpregs64 vfp2sp" implies="fpregs"/>
  <implication features="fp64" implies="fpregs64"/>
  <implication features="vfp2 vfp3d16sp" implies="vfp2sp"/>
  <implication features="vfp3d16" implies="vfp3d16sp vfp2"/>
  <implication features="vfp3sp" implies="vfp3d16sp d32"/>
  <implication features="vfp3" implies="vfp3d16 vfp3sp"/>
  <implication features="vfp4d16sp" implies="vfp3d16sp fp16"/>
  <implication features="vfp4d16" implies="vfp4d16sp vfp3d16"/>
  <implication features="vfp4sp" implies="vfp4d16sp vfp3sp"/>
  <implication features="vfp4" implies="vfp4d16 vfp4sp"/>
  <implication features="fp-armv8d16sp" implies="vfp4d16sp"/>
  <implication features="fp-armv8d16" implies="fp-armv8d16sp vfp4d16"/>
  <implication features="fp-armv8sp" implies="fp-armv8d16sp vfp4sp"/>
  <implication features="fp-armv8" implies="fp-armv8d16 fp-armv8sp"/>
  <implication features="fullfp16" implies="fp-armv8d16sp fpregs16"/>
  <implication features="fp16fml" implies="fullfp16"/>

  <!-- An architecture is a feature too. -->
  <implication features="armv4t" implies="v4t"/>
  <implication features="armv5t" implies="v5t"/>
  <implication features="armv5te armv5tej" implies="v5te"/>
  <implication features="xscale iwmmxt iwmmxt2" implies="armv5te"/>
  <implication features="armv6" implies="v6 dsp"/>
  <implication features="armv6j" implies="armv6"/>
  <implication features="armv6k armv6kz" implies="v6k"/>
  <implication features="armv6t2" implies="v6t2 dsp"/>
  <implication features="armv7-a" implies="v7 dsp vfp3"/>
  <implication features="armv7-m armv7e-m" implies="v7 hwdiv mclass noarm thumb-mode"/>
  <implication features="armv7e-m" implies="dsp"/>
  <implication features="armv7k armv7s" implies="armv7-a"/>
  <implication features="armv7ve" implies="v7 dsp neon virtualization"/>
  <implication features="armv8-a armv8.1-a armv8.2-a armv8.3-a armv8.4-a armv8.5-a armv8.6-a armv8.7-a armv8.8-a
                         armv8.9-a armv9.3-a"
               implies="v8 dsp crc virtualization fp-armv8 crypto"/>
  <implication features="armv9-a armv9.1-a armv9.2-a armv9.4-a armv9.5-a armv9.6-a armv9.7-a"
               implies="v8 dsp crc virtualization fp-armv8"/>
  <implication features="armv8.1-a" implies="v8.1a"/>
  <implication features="armv8.2-a" implies="v8.2a"/>
  <implication features="armv8.3-a" implies="v8.3a"/>
  <implication features="armv8.4-a" implies="v8.4a"/>
  <implication features="armv8.5-a" implies="v8.5a"/>
  <implication features="armv8.6-a" implies="v8.6a"/>
  <implication features="armv8.7-a" implies="v8.7a"/>
  <implication features="armv8.8-a" implies="v8.8a"/>
  <implication features="armv8.9-a" implies="v8.9a"/>
  <implication features="armv9-a" implies="v9a"/>
  <implication features="armv9.1-a" implies="v9.1a"/>
  <implication features="armv9.2-a" implies="v9.2a"/>
  <implication features="armv9.3-a" implies="v9.3a"/>
  <implication features="armv9.4-a" implies="v9.4a"/>
  <implication features="armv9.5-a" implies="v9.5a"/>
  <implication features="armv9.6-a" implies="v9.6a"/>
  <implication features="armv9.7-a" implies="v9.7a"/>

  <!-- LLVM's own sources have this, and Debian's builds are patched not to. -->
  <disputed features="armv7-a" implies="neon" probe="vadd.i32 d0, d0, d0"/>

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
    <!-- The lists that MVE interleaves, in LLVM's patterns. -->
    <class name="qpr_pair" width="256" registers="q0_q1 q2_q3 q4_q5 q6_q7"/>
    <class name="qpr_quad" width="512" registers="q0_q3 q4_q7"/>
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

  <reserve register="r9" with="reserve-r9"/>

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
  <cpu names="generic arm8 arm810 strongarm strongarm110 strongarm1100 strongarm1110"/>
  <cpu names="arm7tdmi arm7tdmi-s arm710t arm720t arm9 arm9tdmi arm920 arm920t arm922t arm940t ep9312"
       features="armv4t"/>
  <cpu names="arm10tdmi arm1020t" features="armv5t"/>
  <cpu names="arm9e arm926ej-s arm946e-s arm966e-s arm968e-s arm10e arm1020e arm1022e xscale iwmmxt"
       features="armv5te"/>
  <cpu names="arm1136j-s" features="armv6"/>
  <cpu names="arm1136jf-s" features="armv6 vfp2"/>
  <cpu names="arm1176jz-s mpcorenovfp" features="armv6k"/>
  <cpu names="arm1176jzf-s mpcore" features="armv6k vfp2"/>
  <cpu names="arm1156t2-s" features="armv6t2"/>
  <cpu names="arm1156t2f-s" features="armv6t2 vfp2"/>
  <cpu names="cortex-a8" features="armv7-a"/>
  <cpu names="cortex-a9" features="armv7-a fp16"/>
  <cpu names="cortex-a5" features="armv7-a vfp4"/>
  <cpu names="cortex-a7 cortex-a12 cortex-a15 cortex-a17 krait swift" extends="cortex-a5" features="hwdiv hwdiv-arm"/>
  <cpu names="cortex-a32 cortex-a35 cortex-a53 cortex-a73 cyclone exynos-m3 kryo" features="armv8-a"/>
  <cpu names="cortex-a57 cortex-a72" features="armv8-a fix-cortex-a57-aes-1742098"/>
  <cpu names="cortex-a55 cortex-a75 neoverse-n1" features="armv8.2-a dotprod"/>
  <cpu names="cortex-a76 cortex-a76ae cortex-a77 cortex-a78 cortex-a78ae cortex-a78c cortex-x1 cortex-x1c exynos-m4
              exynos-m5"
       extends="cortex-a55" features="fullfp16"/>
  <cpu names="neoverse-v1" features="armv8.4-a bf16 fullfp16 i8mm"/>
  <cpu names="cortex-a510 cortex-a710 neoverse-n2" features="armv9-a bf16 fp16fml i8mm"/>
  <cpu names="cortex-m3 sc300" features="armv7-m"/>
  <cpu names="cortex-m4" features="armv7e-m vfp4d16sp"/>
  <cpu names="cortex-m7" features="armv7e-m fp-armv8d16"/>

  <!-- A processor that is named replaces the triple's architecture. Of the M and R profiles, there is only ARMv7-M. -->
  <architecture names="arm armv4" cpu="generic"/>
  <architecture names="armv4t" cpu="generic" defaults="armv4t"/>
  <architecture names="armv5t armv5" cpu="generic" defaults="armv5t"/>
  <architecture names="armv5te armv5e armv5tej" cpu="generic" defaults="armv5te"/>
  <architecture names="armv6 armv6j" cpu="generic" defaults="armv6"/>
  <architecture names="armv6k armv6hl armv6kz armv6z armv6zk" cpu="generic" defaults="armv6k"/>
  <architecture names="armv6t2" cpu="generic" defaults="armv6t2"/>
  <architecture names="armv7 armv7a armv7l armv7hl armv7s" cpu="generic" defaults="armv7-a"/>
  <architecture names="armv7ve" cpu="generic" defaults="armv7ve"/>
  <architecture names="armv8 armv8a armv8l" cpu="generic" defaults="armv8-a"/>
  <architecture names="armv8.1a" cpu="generic" defaults="armv8.1-a"/>
  <architecture names="armv8.2a" cpu="generic" defaults="armv8.2-a"/>
  <architecture names="armv8.3a" cpu="generic" defaults="armv8.3-a"/>
  <architecture names="armv8.4a" cpu="generic" defaults="armv8.4-a"/>
  <architecture names="armv8.5a" cpu="generic" defaults="armv8.5-a"/>
  <architecture names="armv8.6a" cpu="generic" defaults="armv8.6-a"/>
  <architecture names="armv8.7a" cpu="generic" defaults="armv8.7-a"/>
  <architecture names="armv8.8a" cpu="generic" defaults="armv8.8-a"/>
  <architecture names="armv8.9a" cpu="generic" defaults="armv8.9-a"/>
  <architecture names="armv9 armv9a" cpu="generic" defaults="armv9-a"/>
  <architecture names="armv9.1a" cpu="generic" defaults="armv9.1-a"/>
  <architecture names="armv9.2a" cpu="generic" defaults="armv9.2-a"/>
  <architecture names="armv9.3a" cpu="generic" defaults="armv9.3-a"/>
  <architecture names="armv9.4a" cpu="generic" defaults="armv9.4-a"/>
  <architecture names="armv9.5a" cpu="generic" defaults="armv9.5-a"/>
  <architecture names="armv9.6a" cpu="generic" defaults="armv9.6-a"/>
  <architecture names="armv9.7a" cpu="generic" defaults="armv9.7-a"/>
  <architecture names="thumb" cpu="generic" features="thumb-mode v4t"/>
  <architecture names="thumbv6t2" cpu="generic" features="thumb-mode v4t" defaults="armv6t2"/>
  <architecture names="thumbv7 thumbv7a" cpu="generic" features="thumb-mode v4t" defaults="armv7-a"/>
  <architecture names="thumbv7ve" cpu="generic" features="thumb-mode v4t" defaults="armv7ve"/>
  <architecture names="thumbv7m" cpu="generic" features="thumb-mode v4t" defaults="armv7-m"/>
  <architecture names="thumbv7em" cpu="generic" features="thumb-mode v4t" defaults="armv7e-m"/>
  <architecture names="thumbv8 thumbv8a" cpu="generic" features="thumb-mode v4t" defaults="armv8-a"/>
  <architecture names="thumbv8.1a" cpu="generic" features="thumb-mode v4t" defaults="armv8.1-a"/>
  <architecture names="thumbv8.2a" cpu="generic" features="thumb-mode v4t" defaults="armv8.2-a"/>
  <architecture names="thumbv8.3a" cpu="generic" features="thumb-mode v4t" defaults="armv8.3-a"/>
  <architecture names="thumbv8.4a" cpu="generic" features="thumb-mode v4t" defaults="armv8.4-a"/>
  <architecture names="thumbv8.5a" cpu="generic" features="thumb-mode v4t" defaults="armv8.5-a"/>
  <architecture names="thumbv8.6a" cpu="generic" features="thumb-mode v4t" defaults="armv8.6-a"/>
  <architecture names="thumbv8.7a" cpu="generic" features="thumb-mode v4t" defaults="armv8.7-a"/>
  <architecture names="thumbv8.8a" cpu="generic" features="thumb-mode v4t" defaults="armv8.8-a"/>
  <architecture names="thumbv8.9a" cpu="generic" features="thumb-mode v4t" defaults="armv8.9-a"/>
  <architecture names="thumbv9 thumbv9a" cpu="generic" features="thumb-mode v4t" defaults="armv9-a"/>
  <architecture names="thumbv9.1a" cpu="generic" features="thumb-mode v4t" defaults="armv9.1-a"/>
  <architecture names="thumbv9.2a" cpu="generic" features="thumb-mode v4t" defaults="armv9.2-a"/>
  <architecture names="thumbv9.3a" cpu="generic" features="thumb-mode v4t" defaults="armv9.3-a"/>
  <architecture names="thumbv9.4a" cpu="generic" features="thumb-mode v4t" defaults="armv9.4-a"/>
  <architecture names="thumbv9.5a" cpu="generic" features="thumb-mode v4t" defaults="armv9.5-a"/>
  <architecture names="thumbv9.6a" cpu="generic" features="thumb-mode v4t" defaults="armv9.6-a"/>
  <architecture names="thumbv9.7a" cpu="generic" features="thumb-mode v4t" defaults="armv9.7-a"/>
  <architecture names="armeb armebv4" cpu="generic" endian="big"/>
  <architecture names="armebv4t" cpu="generic" defaults="armv4t" endian="big"/>
  <architecture names="armebv5te" cpu="generic" defaults="armv5te" endian="big"/>
  <architecture names="armebv6 armv6eb" cpu="generic" defaults="armv6" endian="big"/>
  <architecture names="armebv7 armebv7a armv7eb armv7aeb" cpu="generic" defaults="armv7-a" endian="big"/>
  <architecture names="armebv8 armebv8a armv8eb" cpu="generic" defaults="armv8-a" endian="big"/>

  <convention stack-pointer="sp" stack-alignment="8" link="lr">
    <preserved class="gpr" registers="r{4-11}"/>
    <preserved class="dpr" registers="d{8-15}"/>
    <sequence name="core" class="gpr" registers="r{0-3}"/>
    <sequence name="singles" class="spr" registers="s{0-15}"/>
    <sequence name="doubles" class="dpr" registers="d{0-7}"/>
    <sequence name="quads" class="qpr" registers="q{0-3}"/>
    <!-- The second is Thumb's. -->
    <sequence name="frame_pointer" class="gpr" registers="r11 r7"/>
  </convention>
</target>
