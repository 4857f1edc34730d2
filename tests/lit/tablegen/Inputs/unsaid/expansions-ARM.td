// A truth in a vector is all ones, even if it has only one lane.
def DL : RegisterClass<"ARM", [v1i64], 64, (add D0, D1)>;
let Predicates = [HasNEON] in
foreach row = [["W_truth", "u"], ["R_truth", "s"]] in
def "" # row[0] : I<(outs DL:$d), (ins DL:$a), "vshr${p}." # row[1] # "64\t$d, $a, #63",
                    [(set DL:$d, (v1i64 (setlt DL:$a, (v1i64 immAllZerosV))))]>;

// Only the first lets through a constant that two instructions cannot make.
def IsARM : Predicate<"!Subtarget->isThumb()">;
def MOVi32imm : Instruction {
  let Namespace = "ARM";
  let OutOperandList = (outs GPR:$d);
  let InOperandList = (ins i32imm:$value);
  let isPseudo = 1;
}
def movable : ImmLeaf<i32, [{ return Subtarget->useMovt() || Imm == 0x1234 || Imm == -0x1201; }]>;
def : Pat<(i32 imm:$value), (MOVi32imm imm:$value)>, Requires<[IsARM]>;
def : Pat<(i32 imm:$value), (MOVi32imm imm:$value)>, Requires<[IsARM, HasV7]>;
def : Pat<(i32 movable:$value), (MOVi32imm imm:$value)>, Requires<[IsARM]>;
