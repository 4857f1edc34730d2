@ Written for this case.
	.text
	.syntax unified
	.globl	f
	.p2align	2
	.type	f,%function
f:
	bfc	r0, #0, #16
	orr	r0, r0, r1, asr #20
	bx	lr
	.size	f, .-f
