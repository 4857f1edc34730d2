// Written for this case.
	.text
	.globl	f
	.p2align	4
	.type	f,@function
f:
	{ r0 = memw(r0+#0); v0 = vxor(v0,v0) }
	{ v0.w = vinsert(r0) }
	{ jumpr r31 }
	.size	f, .-f
