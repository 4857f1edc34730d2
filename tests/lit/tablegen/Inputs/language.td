// Each of the first patterns makes a constant through a transform, so it is proved just if the transform gives the
// constant back wherever the predicate holds. The instruction's name says what is tested.

multiclass Constant<code predicate, code transform> {
  def "" : I<(outs GR32:$dst), (ins i32imm:$value), "movl\t$value, $dst">;
  def _predicate : ImmLeaf<i32, predicate>;
  def _transform : SDNodeXForm<imm, "uint32_t X = N->getZExtValue(), Y = 0;" # transform #
                                    "return getI32Imm(Y, SDLoc(N));">;
  def : Pat<(i32 !cast<ImmLeaf>(NAME # "_predicate"):$value),
            (!cast<Instruction>(NAME) (!cast<SDNodeXForm>(NAME # "_transform") $value))>;
}

defm RIGHT_narrowing : Constant<[{ return Imm >= -128 && Imm < 0x80; }], [{ int8_t Byte = X; Y = Byte; }]>;
defm WRONG_narrowing : Constant<[{ return Imm >= -128 && Imm <= 0x80; }], [{ int8_t Byte = X; Y = Byte; }]>;
defm RIGHT_promotion : Constant<[{ return isUInt<8>(Imm); }], [{ uint8_t Byte = X; Y = (Byte << 8) >> 8; }]>;
defm RIGHT_signed_shift : Constant<[{ return isInt<4>(Imm); }], [{ Y = int(X << 28) >> 28; }]>;
defm WRONG_signed_shift : Constant<[{ return isInt<4>(Imm); }], [{ Y = (X << 28) >> 28; }]>;
defm WRONG_shift_too_far : Constant<[{ return Imm == 0; }], [{ Y = X << 32; }]>;
defm RIGHT_mixed_signs : Constant<[{ return Imm != 3; }], [{ Y = -1 < 1u || -1L > 1u || 0xffffffff < 0 ? 0 : X; }]>;
defm RIGHT_division : Constant<[{ return isInt<6>(Imm); }], [{
  int Signed = static_cast<int>(X);
  Y = Signed / 4 * 4 + Signed % 4 + (-7 / 2 + 3) + (7 - 2 - 5) + (1 + 2 * 3 ^ 7);
}]>;
defm RIGHT_loops : Constant<[{ return Imm != 4; }], [{
  for (unsigned Bit = 0; Bit < 40; Bit++) {
    if (Bit == 32)
      break;
    Y |= X & (1u << Bit);
  }
  int Left = 3;
  while (Left)
    --Left;
  Y += Left;
}]>;
defm RIGHT_switch : Constant<[{ return Imm >= 0 && Imm <= 3; }], [{
  switch (X) {
  default: llvm_unreachable("too large");
  case 3: Y += 1; [[fallthrough]];
  case 2: Y += 2; break;
  case 1: return getI32Imm(1, SDLoc(N));
  case 0: break;
  }
}]>;
defm WRONG_unreachable : Constant<[{ return Imm == 0 || Imm == 5; }], [{ if (X) llvm_unreachable("not zero"); }]>;
defm RIGHT_early_return : Constant<[{ if (Imm < 0) return false; else if (Imm > 9) { return false; } return true; }],
                                   [{ unsigned Z = X; { unsigned Z = 0; Z++; } Y = Z & 15; }]>;
defm WRONG_assertion : Constant<[{ return Imm != 6; }], [{ assert(X < 16); Y = X & 15; }]>;
defm WRONG_other_uses : Constant<[{ return Imm < 16 || shouldAvoidImmediateInstFormsForSize(0); }], [{ Y = X & 15; }]>;
defm RIGHT_guarded_sum : Constant<[{ return Imm != 7; }], [{ int S = X; Y = S < 9 ? S + 1 - 1 : S; }]>;
defm UNKNOWN_sum : Constant<[{ return Imm != 8; }], [{ int S = X; Y = S + 1 - 1; }]>;
defm UNKNOWN_negation : Constant<[{ return Imm != 9; }], [{ int S = X; Y = - -S; }]>;
defm UNKNOWN_product : Constant<[{ return Imm != 10; }], [{ uint16_t H = X; Y = X + (H * H & 0); }]>;
defm UNKNOWN_predicate : Constant<[{ int S = Imm; return S > 0 && S + 1 > 0; }], [{ Y = X == 0x7fffffff ? 0 : X; }]>;
defm VACUOUS_predicate : Constant<[{ return Imm < 0 && Imm > 0; }], [{ Y = X; }]>;
defm UNSUPPORTED_call : Constant<[{ return isLucky(Imm); }], [{ Y = X; }]>;
defm UNSUPPORTED_type : Constant<[{ return Imm != 7; }], [{ Narrow Z = X; Y = Z; }]>;
defm UNSUPPORTED_reference : Constant<[{ return Imm != 8; }], [{ auto &Z = Y; Z = X; }]>;
defm UNSUPPORTED_statement : Constant<[{ return Imm != 9; }], [{ do { Y = X; } while (0); }]>;
defm UNSUPPORTED_endless : Constant<[{ return Imm != 10; }], [{ while (true) Y = X; }]>;

// The carry need not last from one instruction to the next.
def WRONG_flags_between : Binary<"adc", i32imm>;
def : Pat<(add (add GR32:$a, GR32:$b), (i32 (zext (i8 (setult (add GR32:$a, GR32:$b), GR32:$a))))),
          (WRONG_flags_between (ADD32rr $a, $b), 0)>;

def WRONG_operand_kinds : Binary<"xor", i32imm>;
def : Pat<(xor GR32:$a, imm:$b), (WRONG_operand_kinds imm:$b, $a)>;

def disjoint : PatFrag<(ops node:$a, node:$b), (or node:$a, node:$b), [{ return N->getFlags().hasDisjoint(); }]>;
def RIGHT_disjoint : Binary<"add", GR32, [(set GR32:$dst, (disjoint GR32:$a, GR32:$b))]>;
