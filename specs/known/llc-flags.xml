<?xml version="1.0" encoding="UTF-8"?>
<!-- A flag is listed by its name if all of its values are alike, and otherwise as -name=value. -->
<known what="llc's flag">
  <modelled names="-mtriple -march -mcpu -mattr -float-abi=default -float-abi=soft -float-abi=hard -fp-contract
                   -enable-unsafe-fp-math -enable-no-infs-fp-math -enable-no-nans-fp-math
                   -enable-no-signed-zeros-fp-math -enable-no-trapping-fp-math -enable-approx-func-fp-math
                   -code-model=small -code-model=tiny -emulated-tls"/>
  <harmless names="-target-abi=aapcs -target-abi=aapcs-linux -target-abi=aapcs-gnu
                   -denormal-fp-math=ieee -denormal-fp-math-f32=ieee"
            because="it is what is assumed anyway"/>
  <harmless names="-relocation-model=static -relocation-model=pic -relocation-model=dynamic-no-pic
                   -x86-relax-relocations -relax-elf-relocations -hexagon-small-data-threshold"
            because="it chooses among ways to reach a symbol, and each relocation is checked for what it is"/>
  <harmless names="-filetype=asm -filetype=obj -asm-verbose -show-mc-encoding -asm-show-inst -x86-asm-syntax
                   -output-asm-variant -no-integrated-as -function-sections -data-sections -unique-section-names
                   -addrsig -stack-size-section -emit-call-site-info -debugger-tune -dwarf-version
                   -force-dwarf-frame-section -use-ctors -arm-add-build-attributes -hexagon-add-build-attributes
                   -aarch64-neon-syntax -dwarf64 -split-dwarf-file -generate-arange-section -debug-entry-values
                   -experimental-debug-variable-locations -use-unknown-locations -binutils-version"
            because="it changes only how the code is written out"/>
  <harmless names="-opaque-pointers" because="it only lets LLVM 14 read the type ptr"/>
  <harmless names="-verify-* -disable-verify -debug -debug-only -debug-pass -print-* -stats -time-passes
                   -pass-remarks* -enable-legalize-types-checking
                   -fast-isel-abort -fast-isel-report-on-fallback -global-isel-abort -compile-twice
                   -debugify-and-strip-all-safe -filter-print-funcs -check-bfi-unknown-block-queries"
            because="it only checks or reports what llc does"/>
  <harmless names="-O -O0 -O1 -O2 -O3 -opt-bisect-limit -global-isel -fast-isel -enable-new-pm -regalloc -optimize-regalloc
                   -pre-RA-sched -post-RA-scheduler -enable-misched -enable-post-misched -misched -misched-*
                   -enable-shrink-wrap -enable-tail-merge -tail-dup-size -tail-dup-placement -tail-merge-size
                   -enable-pipeliner -pipeliner-* -enable-subreg-liveness -enable-aa-sched-mi -combiner-*
                   -join-liveintervals -machine-combiner-verify-pattern-order -min-jump-table-entries
                   -max-jump-table-size -jump-table-density -jump-is-expensive -align-all-functions
                   -align-all-blocks -align-all-nofallthru-blocks -align-loops -trap-unreachable -frame-pointer
                   -disable-block-placement -disable-branch-fold -disable-cgp -disable-cgp-*
                   -disable-constant-hoisting -disable-copyprop -disable-early-ifcvt -disable-early-taildup
                   -disable-lsr -disable-machine-cse -disable-machine-dce -disable-machine-licm
                   -disable-machine-sink -disable-peephole -disable-post-ra -disable-postra-machine-licm
                   -disable-tail-duplicate -enable-machine-outliner
                   -x86-cmov-converter* -x86-early-ifcvt -x86-use-vzeroupper
                   -x86-machine-combiner -x86-br-merging-* -x86-and-imm-shrink -x86-promote-anyext-load
                   -x86-disable-avoid-SFB -fixup-byte-word-insts -mul-constant-optimization -disable-x86-lea-opt
                   -disable-x86-domain-reassignment -arm-atomic-cfg-tidy -arm-load-store-opt -arm-global-merge
                   -arm-promote-constant -arm-use-mulops -arm-restrict-it -arm-default-it -arm-adjust-jump-tables
                   -aarch64-enable-atomic-cfg-tidy -aarch64-enable-ccmp -aarch64-enable-compress-jump-tables
                   -aarch64-enable-cond-br-tune -aarch64-enable-condopt -aarch64-enable-copyelim
                   -aarch64-enable-dead-defs -aarch64-enable-early-ifcvt -aarch64-enable-gep-opt
                   -aarch64-enable-global-isel-at-O -aarch64-enable-global-merge -aarch64-enable-ldst-opt
                   -aarch64-enable-mcr -aarch64-enable-promote-const -aarch64-enable-simd-scalar
                   -aarch64-enable-sink-fold -aarch64-enable-stp-suppress -aarch64-enable-mgather-combine
                   -aarch64-a57-fp-load-balancing-* -hexagon-gen-mux-threshold
                   -hexagon-autohvx -hexagon-bit -hexagon-cext -hexagon-cext-threshold -hexagon-commgep -hexagon-eif
                   -hexagon-expand-condsets -hexagon-extract -hexagon-gen-pred -hexagon-initial-cfg-cleanup
                   -hexagon-insert -hexagon-instsimplify -hexagon-mux -hexagon-vector-combine -disable-hexagon-*
                   -max-loads-per-memcmp -memcmp-num-loads-per-block -machine-combiner-inc-threshold
                   -lower-interleaved-accesses -regbankselect-greedy -switch-peel-threshold -cgp-icmp-eq2icmp-st
                   -enable-cse-in-irtranslator -enable-cse-in-legalizer -force-split-store -stack-symbol-ordering
                   -early-live-intervals -break-anti-dependencies -tail-merge-threshold -disable-a15-sd-optimization
                   -x86-use-fsrm-for-memcpy
                   -disable-hsdr -disable-hcp -disable-packetizer -rdf-opt -disable-strictnode-mutation
                   -no-x86-call-frame-opt -enable-ext-tsp-block-placement -simplifycfg-require-and-preserve-domtree
                   -t2-reduce-limit -aarch64-order-frame-objects -spill-func-threshold -profile-summary-*-threshold
                   -pbqp-coalescing -hexagon-align-loads -sink-insts-to-avoid-spills -ifcvt-limit -machine-sink-split
                   -precise-rotation-cost -force-precise-rotation-cost -tail-dup-placement-threshold
                   -max-bytes-for-alignment -hexagon-hwloop-preheader -enable-pipeliner-opt-size -tls-load-hoist
                   -precompute-phys-liveness"
            because="it only chooses how the code is made, and the code is what is proved"/>
  <harmless names="-aarch64-sve-vector-bits-min -aarch64-sve-vector-bits-max"
            because="scalable vectors and SVE's instructions are refused"/>
  <harmless names="-exception-model -thread-model=posix -meabi"
            because="it bears only on exceptions and the names of library routines"/>
  <refused names="-target-abi=* -tailcallopt -stackrealign -hexagon-hvx-widen -hexagon-disable-args-min-alignment"
           because="it changes the calling convention"/>
  <refused names="-disable-tail-calls" because="it overrides what each function says of tail calls"/>
  <refused names="-relocation-model=*" because="it changes how data is reached, and may reserve a register"/>
  <refused names="-code-model=*" because="only the small and tiny code models are"/>
  <refused names="-denormal-fp-math=* -denormal-fp-math-f32=* -enable-sign-dependent-rounding-fp-math"
           because="it changes what floating-point operations mean"/>
  <refused names="-x86-speculative-load-hardening -x86-slh-* -x86-seses-* -x86-lvi-* -x86-indirect-branch-tracking
                  -hexagon-long-calls -arm-assume-misaligned-load-store"
           because="it restricts the code"/>
  <refused names="-run-pass -start-before -start-after -stop-before -stop-after"
           because="it runs only a part of the back end"/>
</known>
