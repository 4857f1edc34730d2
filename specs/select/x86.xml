<?xml version="1.0" encoding="UTF-8"?>
<!-- See docs/select.md. Of several recipes for one job, the first that the features allow and that encodes is used. -->
<recipes comment="#" plain-address="(%)">
  <preamble code=".section .note.GNU-stack,&quot;&quot;,@progbits"/>

  <copy class="gr8 gr16 gr32" code="movl %from, %to"/>
  <copy class="gr64" code="movq %from, %to"/>
  <copy class="xmm ymm" requires="avx" code="vmovaps %from, %to"/>
  <copy class="xmm" code="movaps %from, %to"/>
  <copy class="zmm" requires="avx512f" code="vmovaps %from, %to"/>
  <copy class="kreg" requires="avx512bw" code="kmovq %from, %to"/>
  <copy class="kreg" requires="avx512f" code="kmovw %from, %to"/>

  <spill class="gr8 gr16 gr32 gr64" code="movq %r, ${offset}(%stack)"/>
  <spill class="xmm ymm zmm" requires="avx" code="vmovups %r, ${offset}(%stack)"/>
  <spill class="xmm" code="movups %r, ${offset}(%stack)"/>
  <spill class="kreg" requires="avx512bw" code="kmovq %r, ${offset}(%stack)"/>
  <spill class="kreg" code="kmovw %r, ${offset}(%stack)"/>
  <reload class="gr8 gr16 gr32 gr64" code="movq ${offset}(%stack), %r"/>
  <reload class="xmm ymm zmm" requires="avx" code="vmovups ${offset}(%stack), %r"/>
  <reload class="xmm" code="movups ${offset}(%stack), %r"/>
  <reload class="kreg" requires="avx512bw" code="kmovq ${offset}(%stack), %r"/>
  <reload class="kreg" code="kmovw ${offset}(%stack), %r"/>

  <push class="gr64" code="pushq ${registers}"/>
  <pop class="gr64" code="popq ${registers}"/>
  <grow code="subq $${size}, %stack"/>
  <shrink code="addq $${size}, %stack"/>
  <leave class="ymm zmm" code="vzeroupper"/>
  <return code="retq"/>
  <trap code="ud2"/>

  <jump code="jmp"/>
  <conditions class="cc.${cc}" code="j${cc}" opposites="e ne b ae be a l ge le g s ns o no p np"/>

  <pool code="leaq ${symbol}(%rip), %r" like="leaq (%rsp), %r"/>
  <global code="movq ${symbol}@GOTPCREL(%rip), %r" like="leaq (%rsp), %r"/>

  <!-- Each of these can stand where a rule has a register in parentheses. -->
  <address match="pool(symbol)" code="${symbol}(%rip)" like="(%rsp)"/>
  <address match="base" code="(%base)"/>
  <address match="base + D" when="fits(signed(D), 32)" code="${signed(D)}(%base)"/>
  <address match="base + index" code="(%base,%index)"/>
  <address match="base + index + D" when="fits(signed(D), 32)" code="${signed(D)}(%base,%index)"/>
  <address match="base + (index &lt;&lt; S)" when="S &lt;= 3" code="(%base,%index,${1 &lt;&lt; S})"/>
  <address match="base + (index &lt;&lt; S) + D" when="S &lt;= 3 &amp;&amp; fits(signed(D), 32)"
           code="${signed(D)}(%base,%index,${1 &lt;&lt; S})"/>
</recipes>
