<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for these tests, in the schema of the Intrinsics Guide. Every entry is wrong. -->
<intrinsics_list>
  <intrinsic name="average">
    <return type="__m128i" varname="out" etype="UI16"/>
    <parameter type="__m128i" varname="x" etype="UI16"/>
    <parameter type="__m128i" varname="y" etype="UI16"/>
    <operation>
FOR lane := 0 to 7
  out.word[lane] := (x.word[lane] + y.word[lane]) / 2
ENDFOR
    </operation>
    <instruction name="PAVGW" form="xmm, xmm"/>
  </intrinsic>

  <intrinsic name="store">
    <return type="void"/>
    <parameter type="int *" varname="to" etype="UI32"/>
    <parameter type="int" varname="x" etype="UI32"/>
    <operation>MEM[to + 15 : to] := x</operation>
    <instruction name="MOV" form="m32, r32"/>
  </intrinsic>

  <!-- An error is on record under this name. -->
  <intrinsic name="_rotr64">
    <return type="unsigned __int64" varname="out" etype="UI64"/>
    <parameter type="unsigned __int64" varname="x" etype="UI64"/>
    <parameter type="int" varname="places" etype="IMM"/>
    <operation>out := x >> places % 64</operation>
    <instruction name="ROR" form="r64, imm8"/>
  </intrinsic>
</intrinsics_list>
