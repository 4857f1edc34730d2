<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for these tests, in the schema of Arm's AArch32 XML. -->
<instructionsection id="COMPARE" type="instruction">
  <classes>
    <iclass isa="A32">
      <regdiagram>
        <box hibit="31" width="4" name="cond" constraint="!= 1111"><c colspan="4"/></box>
        <box hibit="27" width="4"><c>0</c><c>0</c><c>1</c><c>1</c></box>
        <box hibit="23" width="4"><c>0</c><c>1</c><c>1</c><c>1</c></box>
        <box hibit="19" width="4" name="Rn"><c colspan="4"/></box>
        <box hibit="15" width="4"><c>(0)</c><c>(0)</c><c>(0)</c><c>(0)</c></box>
        <box hibit="11" width="4" name="turns"><c colspan="4"/></box>
        <box hibit="7" width="8" name="byte"><c colspan="8"/></box>
      </regdiagram>
      <encoding name="compare_negated"/>
      <ps_section><ps><pstext section="Decode">
constant bits(32) addend = Turn(byte, 2 * UInt(turns));
</pstext></ps></ps_section>
    </iclass>
  </classes>
  <ps_section><ps><pstext section="Execute">
if Passes(AArch32.CurrentCond()) then
    (total, flags) = Sum(R[UInt(Rn)], addend);
    PSTATE.&lt;N,Z,C,V&gt; = flags;
</pstext></ps></ps_section>
</instructionsection>
