<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for these tests, in the schema of Arm's AArch32 XML. -->
<instructionsection id="INSERT" type="instruction">
  <classes>
    <iclass isa="A32">
      <regdiagram>
        <box hibit="31" width="4"><c>1</c><c>1</c><c>1</c><c>1</c></box>
        <box hibit="27" width="4"><c>0</c><c>0</c><c>1</c><c>1</c></box>
        <box hibit="23" width="1"><c>1</c></box>
        <box hibit="22" width="1" name="D"><c colspan="1"/></box>
        <box hibit="21" width="6" name="imm6"><c colspan="6"/></box>
        <box hibit="15" width="4" name="Vd"><c colspan="4"/></box>
        <box hibit="11" width="4"><c>0</c><c>1</c><c>0</c><c>1</c></box>
        <box hibit="7" width="1" name="L"><c colspan="1"/></box>
        <box hibit="6" width="1" name="Q"><c colspan="1"/></box>
        <box hibit="5" width="1" name="M"><c colspan="1"/></box>
        <box hibit="4" width="1"><c>1</c></box>
        <box hibit="3" width="4" name="Vm"><c colspan="4"/></box>
      </regdiagram>
      <encoding name="insert_d" bitdiffs="!(imm6 == 000xxx &amp;&amp; L == 0) &amp;&amp; Q == 0"/>
      <encoding name="insert_q" bitdiffs="!(imm6 == 000xxx &amp;&amp; L == 0) &amp;&amp; Q == 1"/>
      <ps_section><ps><pstext section="Decode">
to_first = UInt(D:Vd);  from_first = UInt(M:Vm);  count = 1 + UInt(Q);
if (to_first MOD count) + (from_first MOD count) != 0 then UNDEFINED;
case L:imm6&lt;5:4&gt; of
    when '000' lane = 8;
    when '001' lane = 16;
    when '01x' lane = 32;
    otherwise  lane = 64;
places = UInt(L:imm6) - lane;
</pstext></ps></ps_section>
    </iclass>
  </classes>
  <ps_section><ps><pstext section="Execute">
for half = 0 to count - 1
    for i = 0 to 64 DIV lane - 1
        old = UInt(Lane[D[to_first + half], i, lane]);
        kept = old - ((old &gt;&gt; places) &lt;&lt; places);
        Lane[D[to_first + half], i] = (kept + (UInt(Lane[Din[from_first + half], i, lane]) &lt;&lt; places))&lt;lane-1:0&gt;;
</pstext></ps></ps_section>
</instructionsection>
