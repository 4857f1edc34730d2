<?xml version="1.0" encoding="UTF-8"?>
<!-- Each is name=value. A ? also stands for a space. -->
<known what="the module flag">
  <modelled names="float-abi=* override-stack-alignment=* cf-protection-branch=1 cf-protection-return=1"/>
  <harmless names="target-abi=aapcs target-abi=aapcs-linux Code?Model=1" because="it is what is assumed anyway"/>
  <harmless names="wchar_size=* min_enum_size=* arm-eabi-fp-denormal=* arm-eabi-fp-exceptions=*
                   arm-eabi-fp-number-model=* SDK?Version=* openmp=* MaxTLSAlign=*"
            because="it only records how the source was compiled"/>
  <harmless names="PIC?Level=* PIE?Level=* direct-access-external-data=* RtLibUseGOT=* Large?Data?Threshold=*"
            because="it chooses among ways to reach a symbol, and each relocation is checked for what it is"/>
  <harmless names="Dwarf?Version=* Debug?Info?Version=* DWARF64=* CodeView=* debug-info-assignment-tracking=*
                   uwtable=*"
            because="it is for debuggers and unwinders"/>
  <modelled names="stack-protector-guard=* stack-protector-guard-reg=* stack-protector-guard-offset=*
                   stack-protector-guard-symbol=*"/>
  <harmless names="frame-pointer=*" because="it bears only on new functions, or through a function's own attributes"/>
  <harmless names="ProfileSummary=* CSProfileSummary=* CG?Profile=* ThinLTO=* EnableSplitLTOUnit=* UnifiedLTO=*
                   Virtual?Function?Elim=*"
            because="it is for the optimiser and the linker"/>
  <harmless names="cf-protection-branch=0 cf-protection-return=0 branch-target-enforcement=0 sign-return-address=0
                   sign-return-address-all=0 sign-return-address-with-bkey=0 branch-protection-pauth-lr=0
                   guarded-control-stack=0 SemanticInterposition=0"
            because="it is turned off"/>
  <harmless names="branch-target-enforcement=1 branch-target-enforcement=2 sign-return-address*=1
                   sign-return-address*=2 guarded-control-stack=1 guarded-control-stack=2"
            because="it only marks the object, and each function's attributes say what its code must do"/>
  <refused names="target-abi=* SkipRaxSetup=* NumRegisterParameters=*" because="it changes the calling convention"/>
  <refused names="Code?Model=*" because="only the small code model is"/>
  <refused names="SemanticInterposition=*" because="it lets a definition be replaced at run time"/>
  <refused names="cf-protection-branch=* cf-protection-return=* branch-target-enforcement=* sign-return-address*=*
                  branch-protection-pauth-lr=* guarded-control-stack=* function_return_thunk_extern=*
                  indirect_branch_cs_prefix=* kcfi*=* cfguard=* ehcontguard=*"
           because="it restricts how control may flow"/>
</known>
