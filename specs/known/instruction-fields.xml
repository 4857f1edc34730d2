<?xml version="1.0" encoding="UTF-8"?>
<!-- The fields of an instruction's record in LLVM's .td files. One that is 0, empty or unset is not looked up. -->
<known what="the instruction field">
  <modelled names="Namespace OutOperandList InOperandList AsmString Constraints Predicates Uses Defs mayLoad mayStore
                   isCommutable isMoveReg isBitcast isPseudo usesCustomInserter hasPostISelHook Inst DecoderNamespace
                   ResultInst canFoldAsLoad"/>
  <!-- X86 -->
  <modelled names="ImmT OpEnc explicitOpPrefix hasEVEX_K hasEVEX_Z hasTwoConditionalOps"/>
  <!-- Hexagon -->
  <modelled names="accessSize isExtendable isExtended opExtendable opExtentBits opExtentAlign isExtentSigned"/>

  <harmless names="Pattern" because="TableGen makes patterns of it, which are proved"/>
  <harmless names="AddedComplexity CodeSize FastISelShouldIgnore"
            because="it decides which pattern wins, and each is judged alone"/>
  <harmless names="Itinerary SchedRW Sched hasNoSchedulingInfo isAsCheapAsAMove prefersSlot3 ExeDomain D"
            because="it gives costs"/>
  <harmless names="hasSideEffects hasCtrlDep isNotDuplicable isConvergent isUnpredicable hasExtraSrcRegAllocReq
                   hasExtraDefRegAllocReq mayRaiseFPException isSolo isSoloAX isRestrictNoSlot1Store isRestrictSlot1AOK
                   isPredicateLate hasUnaryRestriction"
            because="it only keeps later passes from moving or changing the instruction"/>
  <harmless names="isAdd isCompare isMoveImm isSelect isRegSequence isExtractSubreg isInsertSubreg
                   isPredicable isReMaterializable isConvertibleToThreeAddress validForTailPredication
                   retainsPreviousHalfElement horizontalReduction doubleWidthResult VecSize thumbArithFlagSetting
                   BaseOpcode CextOpcode InputType PredSense PNewValue NValueST isNT isFloat isBrTaken isFP
                   isAccumulator isPredicated isPredicatedFalse isNVStorable isCVLoadable isCVLoad isNonTemporal
                   addrMode"
            because="it is for the backend's C++ after selection, which is not what is proved"/>
  <harmless names="DecoderMethod hasCompleteDecoder ForceDisassemble isCodeGenOnly isAsmParserOnly AsmMatchConverter
                   AsmVariantName TwoOperandAliasConstraint Unpredictable SoftFail DeprecatedFeatureMask
                   ComplexDeprecationPredicate"
            because="only the assembler and the disassembler use it"/>
  <harmless names="FalseLanes DestructiveInstType SMEMatrixType ElementSize"
            because="it bears only on the instructions of SVE and SME, which have no definitions"/>
  <harmless names="HasPositionOrder PseudoName UseNamedOperandTable UseLogicalOperandMappings"
            because="it lays out tables"/>
  <harmless names="immediateType VTI unpred_int pred_int unsignedFlag" because="the .td file builds patterns from it"/>
  <harmless names="Size TSFlags PostEncoderMethod
                   Opcode Form FormBits OpSize OpSizeBits AdSize AdSizeBits OpEncBits OpPrefix OpPrefixBits OpMap
                   OpMapBits FPForm VectSize explicitOpPrefixBits hasREX_W IgnoresW hasVEX_4V hasVEX_L
                   ignoresVEX_L hasEVEX_L2 hasEVEX_B hasEVEX_RC hasEVEX_U CD8_EltSize CD8_Scale CD8_Form
                   AM IM IndexModeBits F isUnaryDataProc M Rd Rn Rm Rt addr lsb msb sh scale
                   Type IClass hasNewValue hasNewValue2 opNewValue opNewValue2 isCVI isHVXALU
                   isHVXALU2SRC"
            because="it is a part of the encoding, which is trusted to be that of the AsmString"/>

  <refused names="isBranch isIndirectBranch isCall isReturn isEHScopeReturn isTerminator isBarrier isTrap hasDelaySlot
                  isTaken cofMax1 cofRelax1 cofRelax2"
           because="it is for control flow"/>
  <refused names="isMeta isPreISelOpcode" because="no code is emitted for such an instruction"/>
  <refused names="hasLockPrefix hasREPPrefix hasNoTrackPrefix hasEVEX_NF"
           because="it changes what the instruction does"/>
  <refused names="isNewValue isNVStore isPredicatedNew CVINew hasHvxTmp"
           because="the instruction depends on the rest of its packet"/>
  <refused names="variadicOpsAreDefs variadicOpsType EncodingInfos isAuthenticated supportsDeactivationSymbol"/>
</known>
