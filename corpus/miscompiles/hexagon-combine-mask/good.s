// Written for this case.
	.text
	.globl	f
	.p2align	4
	.type	f,@function
f:
	{ r0 = and(r0,##268431360); r1 = zxth(r1) }
	{ r0 = or(r0,r1); jumpr r31 }
	.size	f, .-f
