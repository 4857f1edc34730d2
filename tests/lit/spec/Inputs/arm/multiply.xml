<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for these tests, in the schema of Arm's AArch32 XML. -->
<instructionsection id="MULTIPLY" type="instruction">
  <classes>
    <iclass isa="A32">
      <regdiagram>
        <box hibit="31" width="4" name="cond" constraint="!= 1111"><c colspan="4"/></box>
        <box hibit="27" width="4"><c>0</c><c>0</c><c>0</c><c>0</c></box>
        <box hibit="23" width="4"><c>0</c><c>1</c><c>1</c><c>0</c></box>
        <box hibit="19" width="4" name="Rd"><c colspan="4"/></box>
        <box hibit="15" width="4" name="Ra"><c colspan="4"/></box>
        <box hibit="11" width="4" name="Rm"><c colspan="4"/></box>
        <box hibit="7" width="4"><c>1</c><c>0</c><c>0</c><c>1</c></box>
        <box hibit="3" width="4" name="Rn"><c colspan="4"/></box>
      </regdiagram>
      <encoding name="multiply_subtract"/>
      <ps_section><ps><pstext section="Decode"></pstext></ps></ps_section>
    </iclass>
  </classes>
  <ps_section><ps><pstext section="Execute">
if Passes(AArch32.CurrentCond()) then
    R[UInt(Rd)] = R[UInt(Ra)] - (SInt(R[UInt(Rn)]) * SInt(R[UInt(Rm)]));
</pstext></ps></ps_section>
</instructionsection>
