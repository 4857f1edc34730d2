@ Written for this case.
	.text
	.syntax unified
	.globl	f
	.p2align	2
	.type	f,%function
f:
	vadd.f32	s0, s0, s2
	vadd.f32	s1, s1, s3
	bx	lr
	.size	f, .-f
