<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for these tests, in the schema of Arm's AArch32 XML. -->
<instructionsection id="STORE_PAIR" type="instruction">
  <classes>
    <iclass isa="A32">
      <regdiagram>
        <box hibit="31" width="4"><c>1</c><c>1</c><c>1</c><c>1</c></box>
        <box hibit="27" width="4"><c>0</c><c>1</c><c>0</c><c>0</c></box>
        <box hibit="23" width="1"><c>1</c></box>
        <box hibit="22" width="1" name="D"><c colspan="1"/></box>
        <box hibit="21" width="2"><c>0</c><c>0</c></box>
        <box hibit="19" width="4" name="Rn"><c colspan="4"/></box>
        <box hibit="15" width="4" name="Vd"><c colspan="4"/></box>
        <box hibit="11" width="4"><c>0</c><c>1</c><c>0</c><c>1</c></box>
        <box hibit="7" width="2" name="index"><c colspan="2"/></box>
        <box hibit="5" width="1" name="spaced"><c colspan="1"/></box>
        <box hibit="4" width="1" name="aligned"><c colspan="1"/></box>
        <box hibit="3" width="4" name="Rm"><c colspan="4"/></box>
      </regdiagram>
      <encoding name="store_pair_plain" bitdiffs="Rm == 1111">
        <box hibit="3" width="4" name="Rm"><c>1</c><c>1</c><c>1</c><c>1</c></box>
      </encoding>
      <encoding name="store_pair_stepping" bitdiffs="Rm != 11x1"/>
      <ps_section><ps><pstext section="Decode">
first = UInt(D:Vd);  second = first + (if spaced == '1' then 2 else 1);
if second &gt;= 32 || Rn == '1111' then UNPREDICTABLE;
</pstext></ps></ps_section>
    </iclass>
  </classes>
  <ps_section><ps><pstext section="Execute">
at = R[UInt(Rn)];
if aligned == '1' then - = AArch32.CheckAlignment(at, 4, AccType_VEC, TRUE);
MemU[at, 2] = Lane[D[first], UInt(index)];
MemU[at + 2, 2] = Lane[D[second], UInt(index)];
if !(Rm IN {'1111', '1101'}) then R[UInt(Rn)] = at + R[UInt(Rm)];
</pstext></ps></ps_section>
</instructionsection>
