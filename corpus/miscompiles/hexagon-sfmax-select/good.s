// Written for this case.
	.text
	.globl	f
	.p2align	4
	.type	f,@function
f:
	{ p0 = sfcmp.gt(r0,r1) }
	{ r0 = mux(p0,r0,r1); jumpr r31 }
	.size	f, .-f
