# Swapped operands, a wrong opcode, a loosened predicate and a loosened alignment.
s/(CMP32rr $a, $b)/(CMP32rr $b, $a)/
s/"sarl/"shrl/
s/return isPowerOf2_32(Imm);/return isPowerOf2_32(Imm) || Imm == 3;/
s/getAlign() >= Load->getMemoryVT().getStoreSize()/getAlign() >= 8/
# A narrower access than the load's, a tie and a clobber that are not declared, and zeros that nothing makes.
s/(extloadi8 addr/(extloadi16 addr/
s/^def SUB32rr : \(.*\);$/def SUB32rr : \1 { let Defs = []; }/
s/^def ADD32rr : \(.*\);$/def ADD32rr : \1 { let Constraints = ""; }/
s/(MOV32rr $a), sub_32bit/$a, sub_32bit/
# A changed helper of a transform.
s/Row << 1 | Row >> 2/Row << 2 | Row >> 1/
