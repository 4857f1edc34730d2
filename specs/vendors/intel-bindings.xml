<?xml version="1.0" encoding="UTF-8"?>
<!--
  Where an intrinsic's parameters do not go to its instruction's operands in order, or its result is not the first.

  A binding applies where `entries` matches the intrinsic and `instructions` the mnemonic. Each is a list of patterns,
  and all the bindings that apply are used. A place is the number of an operand, from 1 and in Intel's order, or the name
  of a register. `immediate` is one that the intrinsic's name implies. `all-ones` is an operand, or the write
  `mask`, that it fills. `mnemonic` and `form` replace the guide's own, and a `*` in a form stands for what the guide has.
-->
<bindings>
  <!-- The name gives the predicate. -->
  <binding entries="*_cmpeq_ep*_mask" instructions="VPCMP? VPCMPU?" immediate="0"/>
  <binding entries="*_cmplt_ep*_mask" instructions="VPCMP? VPCMPU?" immediate="1"/>
  <binding entries="*_cmple_ep*_mask" instructions="VPCMP? VPCMPU?" immediate="2"/>
  <binding entries="*_cmpneq_ep*_mask" instructions="VPCMP? VPCMPU?" immediate="4"/>
  <binding entries="*_cmpge_ep*_mask" instructions="VPCMP? VPCMPU?" immediate="5"/>
  <binding entries="*_cmpgt_ep*_mask" instructions="VPCMP? VPCMPU?" immediate="6"/>

  <!-- Another order. -->
  <binding entries="_mm_cmplt_epi*" instructions="PCMPGT?"><parameter name="b" in="1"/></binding>
  <binding entries="_mm256_permutevar8x32_epi32"><parameter name="idx" in="2"/></binding>
  <binding instructions="VPERMI2*"><parameter name="idx" in="1"/></binding>

  <!-- Two parameters in one operand. -->
  <binding entries="_bextr_u*">
    <parameter name="start" in="3" width="8"/>
    <parameter name="len" in="3" low="8" width="8"/>
  </binding>

  <!-- Registers that the instruction does not name. -->
  <binding instructions="PBLENDVB"><parameter name="mask" in="xmm0"/></binding>
  <binding instructions="PCMPESTR?"><parameter name="la" in="eax"/><parameter name="lb" in="edx"/></binding>
  <binding instructions="MASKMOVDQU"><parameter name="mem_addr" in="rdi"/></binding>
  <binding entries="_mm_cmp?stri" result="ecx"/>
  <binding entries="_mm_cmp?strm" result="xmm0"/>

  <!-- A flag as the result. -->
  <binding entries="_mm_cmp?strc _mm*_testc_si* _k*testc_mask* _mm512_kortestc" result="cf"/>
  <binding entries="_mm_cmp?strz _mm*_testz_si* _mm_test_all_zeros _k*testz_mask* _mm512_kortestz" result="zf"/>
  <binding entries="_mm_cmp?strs" result="sf"/>
  <binding entries="_mm_cmp?stro" result="of"/>

  <!-- A gather or a scatter always has a mask. -->
  <binding entries="_mm_i??gather_* _mm256_i??gather_*" all-ones="3"/>
  <binding entries="_mm512_i??gather_* _mm_i??scatter_* _mm256_i??scatter_* _mm512_i??scatter_*" all-ones="mask"/>

  <!-- The guide leaves an operand out. -->
  <binding instructions="VPMOVM2?" form="*, k"/>
  <binding entries="_mm_or_epi?? _mm_xor_epi??" form="xmm, xmm, xmm"/>
  <binding entries="_mm256_or_epi?? _mm256_xor_epi??" form="ymm, ymm, ymm"/>
</bindings>
