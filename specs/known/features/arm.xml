<?xml version="1.0" encoding="UTF-8"?>
<!-- Those that arm.xml defines as a feature are modelled too. With a minus, a name stands for turning it off. -->
<known what="the feature">
  <modelled names="acquire-release armv4t armv5t armv5te armv5tej armv6 armv6j armv6k armv6kz armv6t2 armv7-a armv7k
                   armv7s armv7ve armv8-a armv8.1-a armv8.2-a armv8.3-a armv8.4-a armv8.5-a armv8.6-a armv8.7-a
                   armv8.8-a armv8.9-a armv9-a armv9.1-a armv9.2-a armv9.3-a armv9.4-a armv9.5-a armv9.6-a armv9.7-a
                   bf16 crypto exynos fp-armv8d16 fp-armv8d16sp fp-armv8sp fp16fml fpregs fpregs16 fpregs64 iwmmxt
                   iwmmxt2 perfmon thumb2 v6m v7clrex v8.4a v8.5a v8.6a v8.7a v8.8a v8.9a v8m v9.1a v9.2a v9.3a
                   v9.4a v9.5a v9.6a v9.7a v9a vfp2sp vfp3d16 vfp3d16sp vfp3sp vfp4d16 vfp4d16sp vfp4sp
                   virtualization xscale armv7-m armv7e-m noarm"/>
  <harmless names="clrbhb db dfb mp ras sb trustzone" because="it only allows instructions that have no definition"/>
  <harmless names="32bit a12 a15 a17 a32 a35 a5 a53 a55 a57 a7 a72 a73 a75 a76 a77 a78c a8 a9 armv4 avoid-movs-shop
                   avoid-muls avoid-partial-cpsr branch-align-64 cheap-predicable-cpsr cortex-a510 cortex-a710
                   cortex-a78 cortex-a78ae cortex-x1 cortex-x1c disable-postra-scheduler dont-widen-vmovs
                   expand-fp-mlx fpao fuse-aes fuse-literals krait kryo loop-align m3 m55 m7 m85 muxed-units
                   mve1beat mve2beat mve4beat neon-fpmovs neonfp neoverse-v1 no-branch-predictor nonpipelined-vfp
                   prefer-ishst prefer-vmovsr prof-unpr r4 r5 r52 r52plus r7 ret-addr-stack slow-fp-brcc
                   slow-load-D-subreg slow-odd-reg slow-vdup32 slow-vgetlni32 slowfpvfmx slowfpvmlx splat-vfp-neon
                   swift use-mipipeliner use-misched vldn-align vmlx-forwarding vmlx-hazards wide-stride-vfp zcz"
            because="it only tunes LLVM's choice among right code"/>
  <harmless names="aclass" because="it is the profile that is assumed without mclass"/>
  <harmless names="atomics-32" because="it bears only on atomic operations"/>
  <modelled names="read-tp-tpidruro"/>
  <harmless names="no-neg-immediates" because="it bears only on how assembly is spelt"/>
  <refused names="armv6-m armv6s-m armv8-m.base armv8-m.main armv8.1-m.main v8m.main
                  v8.1m.main 8msecext mve mve.fp cde cdecp0 cdecp1 cdecp2 cdecp3 cdecp4 cdecp5 cdecp6 cdecp7 lob
                  pacbti fix-cmse-cve-2021-35465 no-bti-at-return-twice"
           because="ARMv7-M is the only version of the M profile that is modelled"/>
  <refused names="rclass armv7-r armv8-r" because="the R profile may trap on a division by zero"/>
  <refused names="execute-only" because="it forbids reading data from the code"/>
  <refused names="no-movt" because="it forbids movw and movt"/>
  <refused names="long-calls" because="it forbids direct calls"/>
  <refused names="aapcs-frame-chain" because="it prescribes the layout of frames"/>
  <refused names="big-endian-instructions" because="it changes how instructions are encoded"/>
  <modelled names="harden-sls-blr harden-sls-retbr"/>
  <harmless names="harden-sls-nocomdat" because="it only places the thunks of harden-sls-blr, whose calls are refused"/>
</known>
