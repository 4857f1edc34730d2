// A transform must give a target's constant. A node of the source is one only if it is a `timm`, or was converted.
foreach name = ["R_same", "W_same", "W_either", "W_operand", "W_literal"] in
def name : Binary<"add", i32imm>;
def same : SDNodeXForm<imm, [{ return SDValue(N, 0); }]>;
def second : SDNodeXForm<add, [{ return N->getOperand(1); }]>;
def either : SDNodeXForm<imm, [{
  if (N->getZExtValue() < 8)
    return SDValue(N, 0);
  return getI32Imm(N->getZExtValue(), SDLoc(N));
}]>;
def : Pat<(add GR32:$a, imm:$b), (R_same $a, (same imm:$b))>;
def : Pat<(add GR32:$a, imm:$b), (W_same $a, (same $b))>;
def : Pat<(add GR32:$a, imm:$b), (W_either $a, (either $b))>;
def : Pat<(add:$n GR32:$a, imm), (W_operand $a, (second $n))>;
def : Pat<(add:$n GR32:$a, 5), (W_literal $a, (second $n))>;
def subtrahend : SDNodeXForm<sub, [{ return N->getOperand(1); }]>;
def R_target : Binary<"sub", i32imm>;
def : Pat<(sub:$n GR32:$a, timm), (R_target $a, (subtrahend $n))>;

// A constant of a vector type is a BUILD_VECTOR.
foreach name = ["R_scalar", "W_vector"] in
def name : I<(outs VR128:$dst), (ins VR128:$a, u8imm:$n), "vpslld\t$n, $a, $dst">, Requires<[HasAVX]>;
def scalar_one : SDNodeXForm<add, [{ return CurDAG->getTargetConstant(1, SDLoc(N), MVT::i8); }]>;
def vector_one : SDNodeXForm<add, [{ return CurDAG->getTargetConstant(1, SDLoc(N), N->getValueType(0)); }]>;
let Predicates = [HasAVX] in {
  def : Pat<(add:$n v4i32:$a, v4i32:$a), (R_scalar $a, (scalar_one $n))>;
  def : Pat<(add:$n v4i32:$a, v4i32:$a), (W_vector $a, (vector_one $n))>;
}

// An integer and a floating-point constant are nodes of different classes.
def FR32 : RegisterClass<"X86", [f32], 32, (add XMM0)>;
foreach name = ["R_float", "W_float", "W_unconverted"] in
def name : I<(outs GR32:$dst), (ins i32imm:$value), "movl\t$value, $dst">;
def W_integer : Binary<"add", i32imm>;
def float_bits : SDNodeXForm<fpimm, [{ return getI32Imm(N->getValueAPF().bitcastToAPInt().getZExtValue(), SDLoc(N)); }]>;
def integer_bits : SDNodeXForm<imm, [{ return getI32Imm(N->getZExtValue(), SDLoc(N)); }]>;
def same_float : SDNodeXForm<fpimm, [{ return SDValue(N, 0); }]>;
def : Pat<(f32 fpimm:$x), (COPY_TO_REGCLASS (R_float (float_bits $x)), FR32)>;
def : Pat<(f32 fpimm:$x), (COPY_TO_REGCLASS (W_float (integer_bits $x)), FR32)>;
def : Pat<(f32 fpimm:$x), (COPY_TO_REGCLASS (W_unconverted (same_float fpimm:$x)), FR32)>;
def W_direct : I<(outs GR32:$dst), (ins f32imm:$value), "movl\t$value, $dst">;
def : Pat<(f32 fpimm:$x), (COPY_TO_REGCLASS (W_direct fpimm:$x), FR32)>;
def : Pat<(add GR32:$a, imm:$b), (W_integer $a, (float_bits $b))>;

// The getter of a field that a feature clears is true without that feature.
def FeatureBMI : SubtargetFeature<"bmi", "HasBMI", "false", "">;
def HasBMI : Predicate<"Subtarget->hasBMI()">;
def W_cleared : I<(outs GR32:$dst), (ins GR32:$a, GR32:$b), "andnl\t$b, $a, $dst"> { let Defs = [EFLAGS]; }
def : Pat<(and (not GR32:$a), GR32:$b), (W_cleared $a, $b)>, Requires<[HasBMI]>;
