<?xml version="1.0" encoding="UTF-8"?>
<known what="the section kind">
  <modelled names="SHT_PROGBITS SHT_NOBITS"/>
  <modelled names="SHF_WRITE SHF_ALLOC SHF_EXECINSTR SHF_MERGE SHF_STRINGS SHF_GROUP SHF_TLS SHF_X86_64_LARGE"/>
  <harmless names="SHF_GNU_RETAIN" because="it only keeps the section when nothing refers to it"/>
  <harmless names="SHF_HEX_GPREL" because="it only says where the section goes, which may be anywhere"/>
  <refused names="SHF_COMPRESSED" because="its bytes are not those that are loaded"/>
  <refused names="SHF_EXCLUDE SHF_LINK_ORDER" because="the linker may drop it"/>
  <refused names="SHF_ARM_PURECODE SHF_AARCH64_PURECODE" because="it cannot be read"/>
</known>
