<?xml version="1.0" encoding="UTF-8"?>
<!-- How an operand of one of LLVM's instructions is recognised in assembly, by its PrintMethod. Spaces do not count.
     In `syntax`, %N is a register and @N a number. `parts` are the machine operands that they make. -->
<operands>
  <operand methods="printOperand printU8Imm printModImmOperand printThumbSRImm" syntax="@0 #@0 $@0" parts="@0"/>

  <operand methods="printMemReference" syntax="@0(%0,%1,@1)" parts="%0; @1; %1; @0; zero_reg"/>
  <operand methods="printMemReference" syntax="(%0,%1,@1)" parts="%0; @1; %1; 0; zero_reg"/>
  <operand methods="printMemReference" syntax="@0(%0,%1)" parts="%0; 1; %1; @0; zero_reg"/>
  <operand methods="printMemReference" syntax="(%0,%1)" parts="%0; 1; %1; 0; zero_reg"/>
  <operand methods="printMemReference" syntax="@0(%0)" parts="%0; 1; zero_reg; @0; zero_reg"/>
  <operand methods="printMemReference" syntax="@0(,%1,@1)" parts="zero_reg; @1; %1; @0; zero_reg"/>
  <operand methods="printMemReference" syntax="(,%1,@1)" parts="zero_reg; @1; %1; 0; zero_reg"/>

  <!-- The low three bits say which shift it is. -->
  <operand methods="printSORegImmOperand printT2SOOperand" syntax="%0,asr#@0" parts="%0; @0 % 32 * 8 + 1"/>
  <operand methods="printSORegImmOperand printT2SOOperand" syntax="%0,lsl#@0" parts="%0; @0 * 8 + 2"/>
  <operand methods="printSORegImmOperand printT2SOOperand" syntax="%0,lsr#@0" parts="%0; @0 % 32 * 8 + 3"/>
  <operand methods="printSORegImmOperand printT2SOOperand" syntax="%0,ror#@0" parts="%0; @0 * 8 + 4"/>
  <operand methods="printImmPlusOneOperand" syntax="#@0" parts="@0 - 1"/>
  <operand methods="printBitfieldInvMaskImmOperand" syntax="#@0,#@1" parts="~(mask(@1) &lt;&lt; @0)"/>
  <operand methods="printRotImmOperand" syntax=",ror#@0" parts="@0 / 8"/>
  <operand methods="printPKHLSLShiftImm printShiftImmOperand" syntax=",lsl#@0" parts="@0"/>
  <operand methods="printPKHASRShiftImm" syntax=",asr#@0" parts="@0"/>
  <operand methods="printShiftImmOperand" syntax=",asr#@0" parts="@0 + 32"/>
  <operand methods="printRotImmOperand printPKHLSLShiftImm printShiftImmOperand" parts="0"/>

  <!-- What an operand can hold, by its EncoderMethod or its own name, where the assembler would choose another
       instruction. -->
  <limit of="getModImmOpValue" when="@0 == 0 || (@0 &amp; mask(32)) >> (ctz(@0) &amp; ~1) &lt; 256"/>
  <limit of="getT2SOImmOpValue" when="@0 == 0 || (@0 &amp; mask(32)) >> ctz(@0) &lt; 256"/>
  <limit of="getHiLoImmOpValue" when="@0 >= 0 &amp;&amp; @0 &lt; 65536"/>
  <limit of="i64i32imm" when="@0 >= -2147483648 &amp;&amp; @0 &lt;= 2147483647"/>
  <limit of="i16i8imm i32i8imm i64i8imm s8_0Imm" when="@0 >= -128 &amp;&amp; @0 &lt;= 127"/>

  <!-- A whole line that stands for another, where no instruction is spelt as it is. -->
  <alias syntax="mov%0,#@0" means="movw%0,#@0"/>
  <alias syntax="movq$@0,%0" means="movabsq$@0,%0"/>
  <alias syntax="asr%0,%1,#@0" means="mov%0,%1,asr#@0"/>
  <alias syntax="lsl%0,%1,#@0" means="mov%0,%1,lsl#@0"/>
  <alias syntax="lsr%0,%1,#@0" means="mov%0,%1,lsr#@0"/>
  <alias syntax="ror%0,%1,#@0" means="mov%0,%1,ror#@0"/>
</operands>
