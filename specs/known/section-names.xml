<?xml version="1.0" encoding="UTF-8"?>
<known what="the section">
  <refused names=".eh_frame* .sframe* .ctors* .dtors* .stab* .note* .got .got.* .ARM.exidx* .gnu.warning* .discard*
                  .gnu.lto_* .gnu_debuglink .debug_* .gnu_object_only /DISCARD/"
           because="linkers rewrite or drop it"/>
  <refused names=".comment .debug .line .gnu.attributes .ARM.attributes .gnu.build.attributes* .gnu.linkonce.wi.*"
           because="linkers give it no address, whatever its flags are"/>
  <refused names=".bss.rel.ro .bss.rel.ro.* .init_array* .fini_array* .preinit_array* .jcr .toc .dynamic .igot*
                  .openbsd.randomdata* .gnu.linkonce.d.rel.ro* .gcc_except_table* .gnu_extab* .exception_ranges*
                  .ARM.extab*"
           because="the loader uses it, or may make it read-only whatever its flags are"/>
  <refused names=".interp .dynsym .dynstr .hash .gnu.hash .gnu.version* .rel.* .rela.* .relr.*"
           because="linkers join it to a table that the loader reads"/>
  <refused names=".init .fini" because="linkers join its pieces into one function"/>
  <harmless names="*" because="a name that is not a usual one is accepted only where the IR asks for it"/>
</known>
