// Written for this case.
	.text
	.globl	f
	.p2align	4
	.type	f,@function
f:
	{ v0 = vmem(r0+#0) }
	{ v0 = vror(v0,r0) }
	{ v1:0.uw = vunpack(v0.uh) }
	{ vmem(r1+#0) = v0; jumpr r31 }
	.size	f, .-f
