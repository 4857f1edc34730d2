	.globl	halfwords
	.type	halfwords,%function
halfwords:
	vld1.16 {d0}, [r0]
	vmov.u16 r0, d0[1]
	bx lr
	.size halfwords, .-halfwords

	.globl	bytes_for_halfwords
	.type	bytes_for_halfwords,%function
bytes_for_halfwords:
	vld1.8 {d0}, [r0]
	vmov.u16 r0, d0[1]
	bx lr
	.size bytes_for_halfwords, .-bytes_for_halfwords

	.globl	words
	.type	words,%function
words:
	ldm r0, {r1, r2}
	sub r0, r1, r2
	bx lr
	.size words, .-words
