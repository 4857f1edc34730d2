// Written for this case.
	.text
	.globl	f
	.p2align	4
	.type	f,@function
f:
	{ v0.h = vmpyi(v0.h,v1.h); r0 = #9 }
	{ v0.uh = vlsr(v0.uh,r0); jumpr r31 }
	.size	f, .-f
