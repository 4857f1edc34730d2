#include "prove/words.h"

Word word_fill(Circuit *circuit, Wire wire, unsigned width) {
    Word word = {ARENA_ARRAY(circuit->arena, Wire, width), width};
    for (unsigned i = 0; i < width; i++)
        word.wires[i] = wire;
    return word;
}

Word word_constant(Circuit *circuit, Bits bits) {
    Word word = word_fill(circuit, WIRE_FALSE, bits.width);
    for (unsigned i = 0; i < bits.width; i++)
        word.wires[i] = bits_get(bits, i) ? WIRE_TRUE : WIRE_FALSE;
    return word;
}

// A copy, cut or extended with zeros.
static Word resized(Circuit *circuit, Word a, unsigned width) {
    Word word = word_fill(circuit, WIRE_FALSE, width);
    memcpy(word.wires, a.wires, MIN(a.width, width) * sizeof(Wire));
    return word;
}

Word word_invert(Circuit *circuit, Word a, Wire condition) {
    Word word = word_fill(circuit, WIRE_FALSE, a.width);
    for (unsigned i = 0; i < a.width; i++)
        word.wires[i] = circuit_xor(circuit, a.wires[i], condition);
    return word;
}

Word word_select(Circuit *circuit, Wire condition, Word then, Word otherwise) {
    Word word = word_fill(circuit, WIRE_FALSE, then.width);
    for (unsigned i = 0; i < then.width; i++)
        word.wires[i] = circuit_select(circuit, condition, then.wires[i], otherwise.wires[i]);
    return word;
}

Wire word_equal(Circuit *circuit, Word a, Word b) {
    Wire equal = WIRE_TRUE;
    for (unsigned i = 0; i < a.width; i++)
        equal = circuit_and(circuit, equal, wire_not(circuit_xor(circuit, a.wires[i], b.wires[i])));
    return equal;
}

// It has the carries of a - b.
Wire word_less(Circuit *circuit, Word a, Word b, bool is_signed) {
    Wire carry = WIRE_TRUE;
    for (unsigned i = 0; i < a.width; i++) {
        Wire is_sign = is_signed && i == a.width - 1;
        carry = circuit_majority(circuit, a.wires[i] ^ is_sign, wire_not(b.wires[i]) ^ is_sign, carry);
    }
    return wire_not(carry);
}

// Adds to `sum`, or subtracts from it, as many bits as it has. Returns the last carry.
static Wire accumulate(Circuit *circuit, Word sum, const Wire *addend, bool subtracts) {
    Wire carry = subtracts;
    for (unsigned i = 0; i < sum.width; i++) {
        Wire a = sum.wires[i];
        Wire b = addend[i] ^ subtracts;
        sum.wires[i] = circuit_xor(circuit, circuit_xor(circuit, a, b), carry);
        carry = circuit_majority(circuit, a, b, carry);
    }
    return carry;
}

static Word from_bit(Word a, unsigned low) {
    return (Word){a.wires + low, a.width - low};
}

Word word_add(Circuit *circuit, Word a, Word b) {
    Word sum = resized(circuit, a, a.width);
    accumulate(circuit, sum, b.wires, false);
    return sum;
}

Word word_subtract(Circuit *circuit, Word a, Word b) {
    Word difference = resized(circuit, a, a.width);
    accumulate(circuit, difference, b.wires, true);
    return difference;
}

// The operand with the older lowest bit goes first, so that a product's low bits have one circuit at every width.
Word word_multiply(Circuit *circuit, Word a, Word b) {
    if (a.wires[0] > b.wires[0])
        return word_multiply(circuit, b, a);
    Word product = word_fill(circuit, WIRE_FALSE, a.width);
    Word row = word_fill(circuit, WIRE_FALSE, a.width);
    for (unsigned i = 0; i < a.width; i++) {
        for (unsigned j = 0; i + j < a.width; j++)
            row.wires[j] = circuit_and(circuit, a.wires[j], b.wires[i]);
        accumulate(circuit, from_bit(product, i), row.wires, false);
    }
    return product;
}

// A run of three or more ones in the factor costs one subtraction and one addition.
Word word_scale(Circuit *circuit, Word a, Bits factor) {
    Word product = word_fill(circuit, WIRE_FALSE, a.width);
    for (unsigned low = 0; low < a.width; low++) {
        unsigned high = low;
        while (high < a.width && bits_get(factor, high))
            high++;
        if (high > low)
            accumulate(circuit, from_bit(product, low), a.wires, high - low > 2);
        if (high - low > 2) {
            accumulate(circuit, from_bit(product, high), a.wires, false);
            low = high;
        }
    }
    return product;
}

static Word negate_if(Circuit *circuit, Word a, Wire condition) {
    Word increment = word_fill(circuit, WIRE_FALSE, a.width);
    increment.wires[0] = condition;
    return word_add(circuit, word_invert(circuit, a, condition), increment);
}

// Long division. After k steps the remainder has k bits, and it never has more than the divisor, unless that is zero.
static Division divide_unsigned(Circuit *circuit, Word a, Word b) {
    Word quotient = word_fill(circuit, WIRE_FALSE, a.width);
    Word remainder = resized(circuit, a, a.width);
    Wire is_zero = word_equal(circuit, b, quotient);
    unsigned used = b.width;
    while (used && b.wires[used - 1] == WIRE_FALSE)
        used--;
    for (unsigned i = a.width; i-- > 0;) {
        Word partial = {remainder.wires + i, MIN(a.width - i, used + 1)};
        Word reduced = resized(circuit, partial, partial.width);
        Wire fits = accumulate(circuit, reduced, b.wires, true);
        for (unsigned j = partial.width; j < used; j++)
            fits = circuit_and(circuit, fits, wire_not(b.wires[j]));
        for (unsigned j = 0; j < partial.width; j++)
            partial.wires[j] =
                j < used ? circuit_select(circuit, fits, reduced.wires[j], partial.wires[j]) : WIRE_FALSE;
        quotient.wires[i] = fits;
    }
    return (Division){quotient, word_select(circuit, is_zero, a, remainder)};
}

Division word_divide(Circuit *circuit, Word a, Word b, bool is_signed) {
    Wire a_sign = is_signed ? a.wires[a.width - 1] : WIRE_FALSE;
    Wire b_sign = is_signed ? b.wires[b.width - 1] : WIRE_FALSE;
    Word dividend = negate_if(circuit, a, a_sign);
    Division division = divide_unsigned(circuit, dividend, negate_if(circuit, b, b_sign));
    division.quotient = negate_if(circuit, division.quotient, circuit_xor(circuit, a_sign, b_sign));
    division.remainder = negate_if(circuit, division.remainder, a_sign);
    return division;
}

Word word_shift_right(Circuit *circuit, Word a, Word amount, Wire fill) {
    Word word = resized(circuit, a, a.width);
    Wire is_beyond = WIRE_FALSE;
    for (unsigned bit = 0; bit < amount.width; bit++) {
        if (bit >= bits_needed(a.width - 1)) {
            is_beyond = circuit_or(circuit, is_beyond, amount.wires[bit]);
            continue;
        }
        for (unsigned i = 0, from = 1U << bit; i < a.width; i++, from++)
            word.wires[i] =
                circuit_select(circuit, amount.wires[bit], from < a.width ? word.wires[from] : fill, word.wires[i]);
    }
    return word_select(circuit, is_beyond, word_fill(circuit, fill, a.width), word);
}

Word word_reverse(Circuit *circuit, Word a) {
    Word word = word_fill(circuit, WIRE_FALSE, a.width);
    for (unsigned i = 0; i < a.width; i++)
        word.wires[i] = a.wires[a.width - 1 - i];
    return word;
}

// A balanced tree, like that of the code that compilers emit.
Word word_count_ones(Circuit *circuit, Word a) {
    if (a.width == 1)
        return resized(circuit, a, 1);
    unsigned width = bits_needed(a.width);
    Word lower = resized(circuit, word_count_ones(circuit, (Word){a.wires, a.width / 2}), width);
    return word_add(circuit, lower, resized(circuit, word_count_ones(circuit, from_bit(a, a.width / 2)), width));
}

Word word_trailing_zeros(Circuit *circuit, Word a) {
    uint64_t zeros = a.width;
    Word count = word_constant(circuit, (Bits){&zeros, bits_needed(a.width)});
    while (zeros-- > 0)
        count = word_select(circuit, a.wires[zeros], word_constant(circuit, (Bits){&zeros, count.width}), count);
    return count;
}
