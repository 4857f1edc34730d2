<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for these tests, in the schema of the Intrinsics Guide. No entry can be compared. -->
<intrinsics_list>
  <intrinsic name="sequence" sequence="TRUE">
    <return type="int" varname="out" etype="UI32"/>
    <parameter type="int" varname="x" etype="UI32"/>
    <operation>out := x</operation>
    <instruction name="POPCNT" form="r32, r32"/>
  </intrinsic>
  <intrinsic name="floats">
    <return type="__m128" varname="out" etype="FP32"/>
    <parameter type="__m128" varname="x" etype="FP32"/>
    <operation>out := x</operation>
    <instruction name="SQRTPS" form="xmm, xmm"/>
  </intrinsic>
  <intrinsic name="syntax">
    <return type="int" varname="out" etype="UI32"/>
    <parameter type="int" varname="x" etype="UI32"/>
    <operation>IF x out := 1</operation>
    <instruction name="POPCNT" form="r32, r32"/>
  </intrinsic>
  <intrinsic name="function">
    <return type="int" varname="out" etype="UI32"/>
    <parameter type="int" varname="x" etype="UI32"/>
    <operation>out := Mystery(x)</operation>
    <instruction name="POPCNT" form="r32, r32"/>
  </intrinsic>
  <intrinsic name="variable">
    <return type="int" varname="out" etype="UI32"/>
    <parameter type="int" varname="x" etype="UI32"/>
    <operation>out := y</operation>
    <instruction name="POPCNT" form="r32, r32"/>
  </intrinsic>
  <intrinsic name="no_result">
    <return type="int" varname="out" etype="UI32"/>
    <parameter type="int" varname="x" etype="UI32"/>
    <operation>y := x</operation>
    <instruction name="POPCNT" form="r32, r32"/>
  </intrinsic>
  <intrinsic name="endless">
    <return type="int" varname="out" etype="UI32"/>
    <parameter type="int" varname="x" etype="UI32"/>
    <operation>DO WHILE x x := x XOR 1 OD</operation>
    <instruction name="POPCNT" form="r32, r32"/>
  </intrinsic>
  <intrinsic name="recursive">
    <return type="int" varname="out" etype="UI32"/>
    <parameter type="int" varname="x" etype="UI32"/>
    <operation>DEFINE f(y) { RETURN f(y) } out := f(x)</operation>
    <instruction name="POPCNT" form="r32, r32"/>
  </intrinsic>
  <intrinsic name="huge">
    <return type="int" varname="out" etype="UI32"/>
    <parameter type="int" varname="x" etype="UI32"/>
    <operation>out[1000000:0] := x</operation>
    <instruction name="POPCNT" form="r32, r32"/>
  </intrinsic>
  <intrinsic name="unbound">
    <return type="int" varname="out" etype="UI32"/>
    <parameter type="int" varname="x" etype="UI32"/>
    <operation>out := x</operation>
    <instruction name="SHLD" form="r32, r32, r32, imm8"/>
  </intrinsic>
  <intrinsic name="lacking">
    <return type="int" varname="out" etype="UI32"/>
    <parameter type="int" varname="x" etype="UI32"/>
    <operation>out := x</operation>
    <instruction name="FROB" form="r32, r32"/>
  </intrinsic>
</intrinsics_list>
