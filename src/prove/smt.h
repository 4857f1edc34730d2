// Terms as Z3 expressions. One-bit logic becomes Boolean, and floating point is entered only for arithmetic.
#pragma once

#include "term/term.h"

#include <z3.h>

typedef struct {
    Z3_context context;
    Terms *terms;
    bool is_standard; // Use nothing that only Z3 knows.
    Map expressions;
    VECTOR(Z3_ast) definitions; // What a standard translation also asserts, to define variables of its own.
    TermList leaves;
    bool has_functions;
    bool has_floats;
} Translation;

// Translates the formula, and all that is under it, to a Boolean.
Z3_ast smt_translate(Translation *translation, Term *formula);
// A term that was translated, as a bit-vector.
Z3_ast smt_bits(const Translation *translation, const Term *term);

// For use between smt.c and smt_floats.c.
void smt_translate_all(Translation *translation, Term *root);
Z3_ast smt_number(Z3_context z3, unsigned width, uint64_t value);
Z3_ast smt_floating(Translation *translation, const Term *term);
