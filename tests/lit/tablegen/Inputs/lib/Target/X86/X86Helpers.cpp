// A function that a transform calls.
unsigned X86::turnRow(unsigned Row) { return (Row << 1 | Row >> 2) & 7; }
