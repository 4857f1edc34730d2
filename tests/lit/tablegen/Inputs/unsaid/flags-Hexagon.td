// A flag that does not hold makes poison of one lane, and says nothing of the others or of an arm that is not chosen.
class Flagged<SDNode op, string flag>
    : PatFrag<(ops node:$a, node:$b), (op node:$a, node:$b), "return N->getFlags().has" # flag # "();">;
def sub_nuw : Flagged<sub, "NoUnsignedWrap">;
def add_nuw : Flagged<add, "NoUnsignedWrap">;
def add_nsw : Flagged<add, "NoSignedWrap">;
def or_apart : Flagged<or, "Disjoint">;
def Halves : RegisterClass<"Hexagon", [v2i16], 32, (add R0, R1)>;
class Binary<string text, RegisterClass rc = IntRegs> : I<(outs rc:$d), (ins rc:$a, rc:$b), "$d = " # text>;

def W_arm : Binary<"sub($a,$b)">;
def : Pat<(i32 (select (i1 (setult i32:$a, i32:$b)), 0, (sub_nuw i32:$a, i32:$b))), (W_arm $a, $b)>;
def W_overlap : Binary<"add($a,$b)">;
def : Pat<(i32 (select (i1 (seteq (and i32:$a, i32:$b), 0)), (or_apart i32:$a, i32:$b), 0)), (W_overlap $a, $b)>;
def W_carry : Binary<"add($a,$b)", Halves>;
def : Pat<(add_nuw v2i16:$a, v2i16:$b), (W_carry $a, $b)>;

def R_apart : Binary<"add($a,$b)">;
def : Pat<(or_apart i32:$a, i32:$b), (R_apart $a, $b)>;
def R_average : Binary<"vavgh($a,$b)", Halves>;
def : Pat<(v2i16 (sra (add_nsw v2i16:$a, v2i16:$b), (v2i16 (splat_vector (i32 1))))), (R_average $a, $b)>;
let Defs = [USR_OVF] in
def R_arm : Binary<"add($a,$b):sat">;
def : Pat<(i32 (select (i1 (seteq i32:$b, 0)), i32:$a, (add_nsw i32:$a, i32:$b))), (R_arm $a, $b)>;

// A frame index becomes a register and a distance, which is added to the next operand.
def AddrFI : ComplexPattern<i32, 1, "SelectAddrFI", [frameindex]>;
def W_frame_sum : Binary<"add($a,$b)">;
def : Pat<(add AddrFI:$a, i32:$b), (W_frame_sum AddrFI:$a, $b)>;
def W_frame_mask : I<(outs IntRegs:$d), (ins IntRegs:$a, i32imm:$i), "$d = and($a,#$i)">;
def : Pat<(and AddrFI:$a, 12), (W_frame_mask AddrFI:$a, 12)>;
let mayStore = 1 in
foreach name = ["R_frame", "W_frame_stored"] in
def name : I<(outs), (ins IntRegs:$a, i32imm:$i, IntRegs:$v), "memw($a+#$i) = $v">;
def : Pat<(store i32:$v, (add AddrFI:$a, 8)), (R_frame AddrFI:$a, 8, $v)>;
def : Pat<(store (i32 AddrFI:$v), i32:$a), (W_frame_stored $a, 0, AddrFI:$v)>;
