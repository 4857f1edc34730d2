// Written for this case.
	.text
	.globl	f
	.p2align	4
	.type	f,@function
f:
	{ r0 = memub(r29+#0) }
	{ r0 = and(r0,#1); jumpr r31 }
	.size	f, .-f
