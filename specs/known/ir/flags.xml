<?xml version="1.0" encoding="UTF-8"?>
<!-- The keywords that follow an opcode. -->
<known what="the flag">
  <modelled names="disjoint exact inbounds nneg nsw nusw nuw samesign volatile"/>
  <modelled names="ninf nnan nsz"/>
  <!-- A mismatch under one of these is `unknown`. -->
  <modelled names="afn arcp contract fast reassoc"/>
  <!-- The metadata of constrained intrinsics is read as flags. -->
  <modelled names="fpexcept.ignore fpexcept.maytrap fpexcept.strict round.downward round.dynamic round.tonearest
                   round.towardzero round.upward signalling"/>
  <refused names="round.tonearestaway" because="no target has that mode"/>
  <harmless names="inrange" because="it only lets a global be split, which is done before the code is made"/>
  <refused names="addrspace atomic"/>
</known>
