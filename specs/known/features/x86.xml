<?xml version="1.0" encoding="UTF-8"?>
<!-- Those that x86.xml defines as a feature are modelled too. With a minus, a name stands for turning it off. -->
<known what="the feature">
  <modelled names="avx10.1 avx10.1-512 avx10.2 avx10.2-512 avxneconvert avxvnniint16 avxvnniint8 kl sha512 sm3 sm4
                   widekl"/>
  <harmless names="amx-avx512 amx-bf16 amx-complex amx-fp16 amx-fp8 amx-int8 amx-movrs amx-tf32 amx-tile ccmp cf
                   cldemote clflushopt clwb clzero cmpccxadd egpr enqcmd fsgsbase hreset inline-asm-use-gpr32
                   invpcid lwp movdir64b movdiri movrs mwaitx ndd nf pconfig pku ppx prefetchi ptwrite
                   push2pop2 raoint rdpid rdpru rdrnd rdseed rtm serialize sgx shstk tsxldtrk uintr usermsr waitpkg
                   wbnoinvd xsave xsavec xsaveopt xsaves zu"
            because="it only allows instructions that have no definition"/>
  <harmless names="allow-light-256-bit branch-hint branchfusion ermsb false-deps-getmant false-deps-lzcnt-tzcnt
                   false-deps-mulc false-deps-mullq false-deps-perm false-deps-popcnt false-deps-range
                   fast-11bytenop fast-15bytenop fast-7bytenop fast-bextr fast-dpwssd fast-gather fast-hops
                   fast-imm16 fast-lzcnt fast-movbe fast-scalar-fsqrt fast-scalar-shift-masks fast-shld-rotate
                   fast-variable-crosslane-shuffle fast-variable-perlane-shuffle fast-vector-fsqrt
                   fast-vector-shift-masks faster-shift-than-shuffle fsrm idivl-to-divb idivq-to-divl lea-sp
                   lea-uses-ag macrofusion no-bypass-delay no-bypass-delay-blend no-bypass-delay-mov
                   no-bypass-delay-shuffle nopl pad-short-functions prefer-legacy-setcc prefer-mask-registers
                   prefer-movmsk-over-vtest prefer-no-gather prefer-no-scatter sbb-dep-breaking slow-3ops-lea
                   slow-incdec slow-lea slow-pmaddwd slow-pmulld slow-pmullq slow-shld slow-two-mem-ops
                   slow-unaligned-mem-16 slow-unaligned-mem-32 tuning-fast-imm-vector-shift use-glm-div-sqrt-costs
                   use-slm-arith-costs vzeroupper"
            because="it only tunes LLVM's choice among right code"/>
  <modelled names="prefer-128-bit"/>
  <harmless names="64bit-mode" because="the triple says so already"/>
  <refused names="16bit-mode 32bit-mode x32 -64bit -64bit-mode" because="only 64-bit code with 64-bit pointers is"/>
  <refused names="retpoline retpoline-external-thunk retpoline-indirect-branches retpoline-indirect-calls
                  harden-sls-ijmp harden-sls-ret lvi-cfi lvi-load-hardening seses"
           because="it restricts what may run speculatively"/>
  <refused names="sse-unaligned-mem" because="it lets SSE's memory operands be misaligned"/>
  <refused names="tagged-globals" because="it puts a tag in each global's address"/>
  <refused names="-evex512" because="some versions of LLVM then forbid 512-bit vectors"/>
</known>
