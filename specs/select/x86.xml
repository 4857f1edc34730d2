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

  <to-predicate class="kreg kreg_mask" requires="avx512f" bytes="2" like="&lt;16 x i1>" code="kmovw %from:r32, %to"/>
  <to-predicate class="kreg kreg_mask" requires="avx512bw" bytes="4" like="&lt;32 x i1>" code="kmovd %from, %to"/>
  <to-predicate class="kreg kreg_mask" requires="avx512bw" bytes="8" like="&lt;64 x i1>" code="kmovq %from, %to"/>
  <from-predicate class="kreg" requires="avx512f" bytes="2" like="&lt;16 x i1>" code="kmovw %from, %to:r32"/>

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
  <return class="popping" code="retq $${size}"/>
  <trap code="ud2"/>
  <breakpoint code="int3"/>
  <transfer requires="avx" bytes="32"/>
  <transfer bytes="16"/>

  <call class="relative got" code="callq ${symbol}"/>
  <call class="pointer" code="callq *%r"/>
  <tail class="relative got" code="jmp ${symbol}"/>
  <tail class="pointer" code="jmpq *%r"/>

  <jump code="jmp"/>
  <dispatch code="jmpq *%"/>
  <conditions class="cc.${cc}" code="j${cc}" opposites="e ne b ae be a l ge le g s ns o no p np"/>

  <!-- With no recipe for an absolute address, all code is position-independent. -->
  <global class="relative" code="leaq ${symbol}(%rip), %r" like="leaq (%rsp), %r"/>
  <global class="got" code="movq ${symbol}@GOTPCREL(%rip), %r" like="leaq (%rsp), %r"/>
  <global class="local-exec" code="movq %fs:0, %r; leaq ${symbol}@TPOFF(%r), %r" like="leaq (%rsp), %r; leaq (%r), %r"/>
  <global class="initial-exec" code="movq %fs:0, %r; addq ${symbol}@GOTTPOFF(%rip), %r"
          like="leaq (%rsp), %r; addq %rsp, %r"/>

  <!-- Each of these can stand where a rule has a register in parentheses. -->
  <!-- The older encodings need an aligned address. The exceptions treat memory and a register differently. -->
  <fold class="vmovdqa vmovdqu vmovdqa64 vmovdqu64 vmovaps vmovups" match="v" like="(%rsp)"
        except="vinsertps vmovss vmovsd vmovq vmovd"/>
  <fold class="movdqa movaps" match="" like="(%rsp)" except="insertps movss movsd movq movd"/>

  <address match="pool(symbol)" code="${symbol}(%rip)" like="(%rsp)"/>
  <address match="symbol" when="is_relative(symbol)" code="${symbol}(%rip)" like="(%rsp)"/>
  <address match="symbol + D" when="is_relative(symbol) &amp;&amp; D &lt; 1 &lt;&lt; 24" code="${symbol}+${D}(%rip)" like="(%rsp)"/>
  <address match="base" code="(%base)"/>
  <address match="base + D" when="fits(signed(D), 32)" code="${signed(D)}(%base)"/>
  <address match="base + index" code="(%base,%index)"/>
  <address match="base + index + D" when="fits(signed(D), 32)" code="${signed(D)}(%base,%index)"/>
  <address match="base + (index &lt;&lt; S)" when="S &lt;= 3" code="(%base,%index,${1 &lt;&lt; S})"/>
  <address match="base + (index &lt;&lt; S) + D" when="S &lt;= 3 &amp;&amp; fits(signed(D), 32)"
           code="${signed(D)}(%base,%index,${1 &lt;&lt; S})"/>
</recipes>
