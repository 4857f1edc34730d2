// Written for this case.
	.text
	.globl	f
	.p2align	4
	.type	f,@function
f:
	{ r0 = cmp.eq(r0,r2); r1 = cmp.eq(r1,r3) }
	{ r0 |= asl(r1,#1) }
	{ memb(r4+#0) = r0; jumpr r31 }
	.size	f, .-f
