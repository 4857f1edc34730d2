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
</target>
