<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for these tests, in the schema of the Intrinsics Guide. Every entry is right. -->
<intrinsics_list>
  <intrinsic name="subtract_bytes">
    <CPUID>SSE2</CPUID>
    <return type="__m128i" varname="out" etype="SI8"/>
    <parameter type="__m128i" varname="x" etype="SI8"/>
    <parameter type="__m128i" varname="y" etype="SI8"/>
    <operation>
FOR lane := 15 downto 0
  out.byte[lane] := Saturate8(x.byte[lane] - y.byte[lane])
ENDFOR
    </operation>
    <instruction name="PSUBSB" form="xmm, xmm"/>
  </intrinsic>

  <intrinsic name="shift_words">
    <CPUID>AVX512BW</CPUID>
    <CPUID>AVX512VL</CPUID>
    <return type="__m256i" varname="out" etype="UI16"/>
    <parameter type="__m256i" varname="old" etype="UI16"/>
    <parameter type="__mmask16" varname="on" etype="MASK"/>
    <parameter type="__m256i" varname="x" etype="UI16"/>
    <parameter type="int" varname="places" etype="IMM"/>
    <operation>
out[MAX:0] := 0
FOR lane := 0 to 15
  out.word[lane] := on[lane] ? SignExtend16(x.word[lane] >> MIN(places, 15)) : old.word[lane]
ENDFOR
    </operation>
    <instruction name="VPSRAW" form="ymm {k}, ymm, imm8"/>
  </intrinsic>

  <intrinsic name="truth_table">
    <CPUID>AVX512F</CPUID>
    <return type="__m128i" varname="out" etype="UI32"/>
    <parameter type="__m128i" varname="x" etype="UI32"/>
    <parameter type="__m128i" varname="y" etype="UI32"/>
    <parameter type="__m128i" varname="z" etype="UI32"/>
    <parameter type="int" varname="table" etype="IMM"/>
    <operation>
FOR n := 0 to 127
  out[n] := table[4 * x[n] + 2 * y[n] + z[n]]
ENDFOR
    </operation>
    <instruction name="VPTERNLOGD" form="xmm, xmm, xmm, imm8"/>
  </intrinsic>

  <intrinsic name="overlap">
    <CPUID>AVX512F</CPUID>
    <return type="__mmask8" varname="found" etype="MASK"/>
    <parameter type="__mmask8" varname="on" etype="MASK"/>
    <parameter type="__m128i" varname="x" etype="UI64"/>
    <parameter type="__m128i" varname="y" etype="UI64"/>
    <operation>
both := x AND y
found[MAX:0] := on AND ((both.qword[0] != 0) OR (both.qword[1] != 0) &lt;&lt; 1)
    </operation>
    <instruction name="VPTESTMQ" form="k {k}, xmm, xmm"/>
  </intrinsic>

  <!-- Its name gives it a binding. -->
  <intrinsic name="_bextr_u32">
    <return type="unsigned int" varname="out" etype="UI32"/>
    <parameter type="unsigned int" varname="x" etype="UI32"/>
    <parameter type="unsigned int" varname="start" etype="UI32"/>
    <parameter type="unsigned int" varname="len" etype="UI32"/>
    <operation>RETURN x[len + start - 1 : start]</operation>
    <instruction name="BEXTR" form="r32, r32, r32"/>
  </intrinsic>

  <intrinsic name="leading_zeros">
    <return type="unsigned int" varname="out" etype="UI32"/>
    <parameter type="unsigned int" varname="x" etype="UI32"/>
    <operation>
DEFINE length(value) {
  count := 0
  DO WHILE 1
    IF value == 0
      BREAK
    FI
    value >>= 1
    count += 1
  OD
  RETURN count
}
out := 32 - length(x)
    </operation>
    <instruction name="LZCNT" form="r32, r32"/>
  </intrinsic>

  <!-- The loop's bound depends on the immediate, so each value is taken by itself. -->
  <intrinsic name="shift_bytes">
    <return type="__m128i" varname="out" etype="UI8"/>
    <parameter type="__m128i" varname="x" etype="UI8"/>
    <parameter type="int" varname="places" etype="IMM"/>
    <operation>
out := 0
FOR lane := places to 15
  out.byte[lane - places] := x.byte[lane]
ENDFOR
    </operation>
    <instruction name="PSRLDQ" form="xmm, imm8"/>
  </intrinsic>

  <intrinsic name="pick_byte">
    <return type="int" varname="out" etype="UI32"/>
    <parameter type="__m128i" varname="x" etype="UI8"/>
    <parameter type="int" varname="lane" etype="IMM"/>
    <operation>out := x.byte[lane % 16]</operation>
    <instruction name="PEXTRB" form="r32, xmm, imm8"/>
  </intrinsic>

  <intrinsic name="store_some">
    <return type="void"/>
    <parameter type="__int64 *" varname="to" etype="UI64"/>
    <parameter type="__m128i" varname="on" etype="MASK"/>
    <parameter type="__m128i" varname="x" etype="UI64"/>
    <operation>
FOR lane := 0 to 1
  CASE on.qword[lane].bit[63] OF
  1: MEM[to + 64 * lane + 63 : to + 64 * lane] := x.qword[lane]
  ESAC
ENDFOR
    </operation>
    <instruction name="VPMASKMOVQ" form="m128, xmm, xmm"/>
  </intrinsic>

  <intrinsic name="load_swapped">
    <return type="short" varname="out" etype="UI16"/>
    <parameter type="void const *" varname="from" etype="UI16"/>
    <operation>out := MEM[from + 7 : from] * 256 + MEM[from + 15 : from + 8]</operation>
    <instruction name="MOVBE" form="r16, m16"/>
  </intrinsic>
</intrinsics_list>
