// Written for this case.
	.text
	.globl	f
	.p2align	4
	.type	f,@function
f:
	{ r0 = #255; jumpr r31 }
	.size	f, .-f
