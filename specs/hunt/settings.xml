<?xml version="1.0" encoding="UTF-8"?>
<!-- What `hunt` varies. A row applies to the triples that match one of its wildcards, from LLVM `since` on. A target
     with no processor here is compiled for its default one. -->
<settings>
  <!-- `vectors` are the sizes of its vector types, in bits, and `widest-lane` that of their elements, if it is not 64.
       `architecture` replaces the triple's first part. -->
  <processor triples="x86_64*" flags="-mcpu=x86-64" vectors="64 128" weight="3"/>
  <processor triples="x86_64*" flags="-mcpu=x86-64-v2" vectors="128 256" weight="2"/>
  <processor triples="x86_64*" flags="-mcpu=sandybridge" vectors="128 256"/>
  <processor triples="x86_64*" flags="-mcpu=haswell" vectors="128 256" weight="3"/>
  <processor triples="x86_64*" flags="-mcpu=znver3" vectors="128 256"/>
  <processor triples="x86_64*" flags="-mcpu=bdver2" vectors="128 256"/>
  <processor triples="x86_64*" flags="-mcpu=knl" vectors="256 512"/>
  <processor triples="x86_64*" flags="-mcpu=skylake-avx512" vectors="128 256 512" weight="2"/>
  <processor triples="x86_64*" flags="-mcpu=icelake-server" vectors="128 256 512" weight="2"/>
  <processor triples="x86_64*" flags="-mcpu=sapphirerapids" vectors="128 256 512" since="15"/>

  <processor triples="arm-* armv* armeb*" flags="-mcpu=cortex-a9" vectors="64 128" weight="3"/>
  <processor triples="arm-* armv* armeb*" flags="-mcpu=cortex-a15" vectors="64 128" weight="2"/>
  <processor triples="arm-* armv* armeb*" flags="-mcpu=cortex-a76" vectors="64 128" weight="3"/>
  <processor triples="arm-* armv* armeb*" flags="-mcpu=arm1176jzf-s" vectors="32" weight="2"/>
  <processor triples="arm-* armv*" flags="-mcpu=cortex-a15" vectors="64 128" architecture="armebv7a" weight="3"/>
  <processor triples="thumb*" flags="-mcpu=cortex-a9" vectors="64 128"/>
  <processor triples="thumb*" flags="-mcpu=cortex-a76" vectors="64 128"/>

  <processor triples="aarch64*" flags="-mcpu=cortex-a53" vectors="64 128"/>
  <processor triples="aarch64*" flags="-mcpu=cortex-a76" vectors="64 128"/>
  <processor triples="aarch64-*" flags="-mcpu=cortex-a76" vectors="64 128" architecture="aarch64_be"/>

  <processor triples="hexagon*" flags="-mcpu=hexagonv60" vectors="32 64" widest-lane="32" weight="2"/>
  <processor triples="hexagon*" flags="-mcpu=hexagonv66" vectors="32 64" widest-lane="32" weight="4"/>
  <processor triples="hexagon*" flags="-mcpu=hexagonv66 -mattr=+hvxv66,+hvx-length128b" vectors="1024 1024 512 2048"
             widest-lane="32" weight="2"/>

  <level triples="*" flags="-O2" weight="8"/>
  <level triples="*" flags="-O0" weight="2"/>
  <level triples="*" flags="-O1"/>
  <level triples="*" flags="-O3"/>

  <selector triples="*" flags="" weight="8"/>
  <selector triples="x86_64* arm* thumb* aarch64*" flags="-fast-isel"/>
  <selector triples="x86_64* arm* aarch64*" flags="-global-isel -global-isel-abort=0"/>
</settings>
