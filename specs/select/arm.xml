<?xml version="1.0" encoding="UTF-8"?>
<!-- See docs/select.md. Of several recipes for one job, the first that the features allow and that encodes is used. -->
<recipes comment="@">
  <!-- .arm aligns the section that it stands in, which must not be one of data. -->
  <preamble code=".syntax unified; .text"/>
  <preamble without="mclass" code=".arm"/>
  <preamble code=".section .note.GNU-stack,&quot;&quot;,%progbits"/>
  <preamble requires="v8" code=".arch armv8-a"/>
  <preamble requires="thumb-mode" code=".thumb"/>
  <preamble requires="mclass" code=".arch armv7-m"/>
  <preamble requires="mclass dsp" code=".arch armv7e-m"/>
  <preamble requires="thumb-mode hwdiv" without="mclass" code=".arch_extension idiv"/>
  <preamble requires="hwdiv-arm" code=".arch_extension idiv"/>
  <!-- The last of these that applies is the one that counts. -->
  <preamble requires="vfp2" code=".fpu vfpv2"/>
  <preamble requires="vfp3" code=".fpu vfpv3"/>
  <preamble requires="vfp4" code=".fpu vfpv4"/>
  <preamble requires="fp-armv8" code=".fpu fp-armv8"/>
  <preamble requires="neon" code=".fpu neon"/>
  <preamble requires="neon vfp4" code=".fpu neon-vfpv4"/>
  <preamble requires="neon fp-armv8" code=".fpu neon-fp-armv8"/>

  <copy class="gpr" code="mov %to, %from"/>
  <copy class="gpr_pair" code="mov %to:lo, %from:lo; mov %to:hi, %from:hi"/>
  <copy class="spr" code="vmov.f32 %to, %from"/>
  <copy class="dpr" code="vmov.f64 %to, %from"/>
  <copy class="qpr" requires="neon" code="vorr %to, %from, %from"/>

  <spill class="gpr" code="str %r, [%stack, #${offset}]"/>
  <spill class="gpr" temps="gpr" code="add %t0, %stack, #${offset &amp; ~4095}; str %r, [%t0, #${offset &amp; 4095}]"/>
  <spill class="gpr_pair" code="str %r:lo, [%stack, #${offset}]; str %r:hi, [%stack, #${offset + 4}]"/>
  <spill class="gpr_pair" temps="gpr"
         code="add %t0, %stack, #${offset &amp; ~2047}; str %r:lo, [%t0, #${offset &amp; 2047}];
               str %r:hi, [%t0, #${(offset &amp; 2047) + 4}]"/>
  <spill class="spr dpr" code="vstr %r, [%stack, #${offset}]"/>
  <spill class="spr dpr" temps="gpr"
         code="add %t0, %stack, #${offset &amp; ~1023}; vstr %r, [%t0, #${offset &amp; 1023}]"/>
  <spill class="qpr" temps="gpr" code="add %t0, %stack, #${offset}; vst1.64 {%r}, [%t0]"/>
  <spill class="qpr" temps="gpr" code="movw %t0, #${offset}; add %t0, %stack, %t0; vst1.64 {%r}, [%t0]"/>
  <reload class="gpr" code="ldr %r, [%stack, #${offset}]"/>
  <reload class="gpr" code="add %r, %stack, #${offset &amp; ~4095}; ldr %r, [%r, #${offset &amp; 4095}]"/>
  <reload class="gpr_pair" code="ldr %r:lo, [%stack, #${offset}]; ldr %r:hi, [%stack, #${offset + 4}]"/>
  <reload class="gpr_pair" temps="gpr"
          code="add %t0, %stack, #${offset &amp; ~2047}; ldr %r:lo, [%t0, #${offset &amp; 2047}];
                ldr %r:hi, [%t0, #${(offset &amp; 2047) + 4}]"/>
  <reload class="spr dpr" code="vldr %r, [%stack, #${offset}]"/>
  <reload class="spr dpr" temps="gpr"
          code="add %t0, %stack, #${offset &amp; ~1023}; vldr %r, [%t0, #${offset &amp; 1023}]"/>
  <reload class="qpr" temps="gpr" code="add %t0, %stack, #${offset}; vld1.64 {%r}, [%t0]"/>
  <reload class="qpr" temps="gpr" code="movw %t0, #${offset}; add %t0, %stack, %t0; vld1.64 {%r}, [%t0]"/>

  <push class="gpr" list="true" code="push {${registers}}"/>
  <pop class="gpr" requires="v5t" returns="pc" code="pop {${registers}}"/>
  <pop class="gpr" code="pop {${registers}}"/>
  <push class="dpr" list="true" code="vpush {${registers}}"/>
  <pop class="dpr" code="vpop {${registers}}"/>
  <grow code="sub %stack, %stack, #${size}"/>
  <grow code="sub %stack, %stack, #${size &amp; 1023}; sub %stack, %stack, #${size &amp; ~1023}"/>
  <grow code="sub %stack, %stack, #${size &amp; 1023}; sub %stack, %stack, #${size &amp; 0x3fc00};
              sub %stack, %stack, #${size &amp; ~0x3ffff}"/>
  <shrink code="add %stack, %stack, #${size}"/>
  <shrink code="add %stack, %stack, #${size &amp; 1023}; add %stack, %stack, #${size &amp; ~1023}"/>
  <shrink code="add %stack, %stack, #${size &amp; 1023}; add %stack, %stack, #${size &amp; 0x3fc00};
                add %stack, %stack, #${size &amp; ~0x3ffff}"/>
  <return requires="v4t" code="bx lr"/>
  <return code="mov pc, lr"/>
  <trap code="udf #0"/>
  <breakpoint code="bkpt #0"/>
  <transfer requires="neon" bytes="16"/>
  <transfer requires="v6" bytes="4"/>

  <jump code="b"/>
  <dispatch code="mov pc, %"/>
  <conditions class="cc.${cc}" code="b${cc}" opposites="eq ne hs lo mi pl vs vc hi ls ge lt gt le"/>

  <call class="absolute relative got" code="bl ${symbol}"/>
  <call class="pointer" requires="v5t" code="blx %r"/>
  <tail class="absolute relative got" code="b ${symbol}"/>
  <tail class="pointer" requires="v4t" code="bx %r"/>

  <near reach="1020" code="adr %r, ${symbol}" like="mov %r, #0"/>
  <literal class="spr dpr" code="vldr %r, ${symbol}" like="vldr %r, [sp]"/>

  <!-- In Thumb, pc reads as 4 beyond its instruction, and is no base for an index. -->
  <global class="relative" requires="thumb-mode" joined="true" datum=".long ${symbol}-(${datum}.use+4)"
          code="ldr %r, ${datum}; ${datum}.use:; add %r, pc" like="mov %r, #0; add %r, %r, #1"/>
  <global class="got" requires="thumb-mode" joined="true" datum=".long ${symbol}(GOT_PREL)-(${datum}.use+4-${datum})"
          code="ldr %r, ${datum}; ${datum}.use:; add %r, pc; ldr %r, [%r]"
          like="mov %r, #0; add %r, %r, #1; add %r, %r, #1"/>
  <global class="initial-exec" requires="thumb-mode" temps="gpr" joined="true"
          datum=".long ${symbol}(GOTTPOFF)-(${datum}.use+4-${datum})"
          code="ldr %r, ${datum}; ${datum}.use:; add %r, pc; ldr %r, [%r]; mrc p15, #0, %t0, c13, c0, #3;
                add %r, %r, %t0"
          like="mov %r, #0; add %r, %r, #1; add %r, %r, #1; mov %t0, #0; add %r, %r, %t0"/>

  <!-- In A32, pc reads as 8 beyond its instruction. -->
  <global class="absolute" code="movw %r, #:lower16:${symbol}; movt %r, #:upper16:${symbol}"
          like="movw %r, #0; movt %r, #0"/>
  <global class="absolute" datum=".long ${symbol}" code="ldr %r, ${datum}" like="mov %r, #0"/>
  <global class="relative" joined="true" datum=".long ${symbol}-(${datum}.use+8)"
          code="ldr %r, ${datum}; ${datum}.use:; add %r, pc, %r" like="mov %r, #0; add %r, sp, %r"/>
  <global class="got" joined="true" datum=".long ${symbol}(GOT_PREL)-(${datum}.use+8-${datum})"
          code="ldr %r, ${datum}; ${datum}.use:; ldr %r, [pc, %r]" like="mov %r, #0; add %r, sp, %r"/>
  <global class="local-exec" requires="v6k" temps="gpr" datum=".long ${symbol}(TPOFF)"
          code="ldr %r, ${datum}; mrc p15, #0, %t0, c13, c0, #3; add %r, %r, %t0"
          like="mov %r, #0; mov %t0, #0; add %r, %r, %t0"/>
  <global class="initial-exec" requires="v6k" temps="gpr" joined="true"
          datum=".long ${symbol}(GOTTPOFF)-(${datum}.use+8-${datum})"
          code="ldr %r, ${datum}; ${datum}.use:; ldr %r, [pc, %r]; mrc p15, #0, %t0, c13, c0, #3; add %r, %r, %t0"
          like="mov %r, #0; add %r, sp, %r; mov %t0, #0; add %r, %r, %t0"/>
</recipes>
