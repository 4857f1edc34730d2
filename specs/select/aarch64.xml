<?xml version="1.0" encoding="UTF-8"?>
<!-- See docs/select.md. Of several recipes for one job, the first that the features allow and that encodes is used. -->
<recipes comment="//">
  <preamble code=".section .note.GNU-stack,&quot;&quot;,%progbits"/>
  <preamble requires="pauth" code=".arch armv8.3-a"/>
  <preamble requires="fptoint" code=".arch armv8.5-a"/>
  <preamble requires="fullfp16" code=".arch_extension fp16"/>
  <preamble requires="fp16fml" code=".arch_extension fp16fml"/>
  <preamble requires="rdm" code=".arch_extension rdm"/>
  <preamble requires="dotprod" code=".arch_extension dotprod"/>
  <preamble requires="i8mm" code=".arch_extension i8mm"/>
  <preamble requires="crc" code=".arch_extension crc"/>
  <preamble requires="aes" code=".arch_extension aes"/>
  <preamble requires="sha2" code=".arch_extension sha2"/>
  <preamble requires="sha3" code=".arch_extension sha3"/>
  <preamble requires="sm4" code=".arch_extension sm4"/>
  <preamble requires="cssc" code=".arch_extension cssc"/>

  <copy class="wreg xreg" code="mov %to, %from"/>
  <copy class="xreg_sp" code="add %to, %from, #0"/>
  <copy class="hreg sreg dreg qreg" requires="neon" code="mov %to.16b, %from.16b"/>
  <copy class="hreg sreg dreg" requires="fp-armv8" code="fmov %to:d, %from:d"/>

  <!-- A far slot is reached through x16, since the prologue has no temps. -->
  <spill class="wreg xreg" code="str %r:x, [%stack, #${offset}]"/>
  <spill class="hreg sreg dreg qreg" code="str %r, [%stack, #${offset}]"/>
  <spill class="wreg xreg hreg sreg dreg qreg"
         code="add x16, %stack, #${offset &gt;&gt; 12}, lsl #12; add x16, x16, #${offset &amp; 4095}; str %r, [x16]"/>
  <reload class="wreg xreg" code="ldr %r:x, [%stack, #${offset}]"/>
  <reload class="hreg sreg dreg qreg" code="ldr %r, [%stack, #${offset}]"/>
  <reload class="wreg xreg hreg sreg dreg qreg"
         code="add x16, %stack, #${offset &gt;&gt; 12}, lsl #12; add x16, x16, #${offset &amp; 4095}; ldr %r, [x16]"/>

  <grow code="sub %stack, %stack, #${size}"/>
  <grow code="sub %stack, %stack, #${size &gt;&gt; 12}, lsl #12; sub %stack, %stack, #${size &amp; 4095}"/>
  <shrink code="add %stack, %stack, #${size}"/>
  <shrink code="add %stack, %stack, #${size &gt;&gt; 12}, lsl #12; add %stack, %stack, #${size &amp; 4095}"/>
  <return code="ret"/>
  <trap code="brk #1"/>
  <breakpoint code="brk #0xf000"/>
  <transfer requires="neon" bytes="16"/>
  <transfer bytes="8"/>

  <jump code="b"/>
  <conditions class="cc.${cc}" code="b.${cc}" opposites="eq ne hs lo mi pl vs vc hi ls ge lt gt le"/>
  <dispatch code="br %"/>

  <call class="relative got" code="bl ${symbol}"/>
  <call class="pointer" code="blr %r"/>
  <tail class="relative got" code="b ${symbol}"/>
  <!-- With branch protection, a function may be jumped to only through x16 or x17. -->
  <tail class="pointer" keeps="x17" code="br %r"/>

  <pair class="wreg xreg sreg dreg qreg" match="ldr" code="ldp %low, %high, [%base, #${offset}]"/>
  <pair class="wreg xreg sreg dreg qreg" match="str" code="stp %low, %high, [%base, #${offset}]"/>

  <near reach="1048572" code="adr %r, ${symbol}" like="mov %r, #0"/>
  <literal class="sreg dreg qreg" code="ldr %r, ${symbol}" like="ldr %r, [sp]"/>

  <global class="relative" code="adrp %r, ${symbol}; add %r, %r, :lo12:${symbol}" like="mov %r, #0; add %r, %r, #1"/>
  <global class="got" code="adrp %r, :got:${symbol}; ldr %r, [%r, :got_lo12:${symbol}]"
          like="mov %r, #0; add %r, %r, #1"/>
  <global class="local-exec"
          code="mrs %r, TPIDR_EL0; add %r, %r, :tprel_hi12:${symbol}; add %r, %r, :tprel_lo12_nc:${symbol}"
          like="mov %r, #0; add %r, %r, #1; add %r, %r, #1"/>
  <global class="initial-exec" temps="xreg"
          code="adrp %r, :gottprel:${symbol}; ldr %r, [%r, :gottprel_lo12:${symbol}]; mrs %t0, TPIDR_EL0;
                add %r, %r, %t0"
          like="mov %r, #0; add %r, %r, #1; mov %t0, #0; add %r, %r, %t0"/>
</recipes>
