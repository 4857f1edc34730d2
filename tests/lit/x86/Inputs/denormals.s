	.globl	is_zero
	.type	is_zero,@function
is_zero:
	vmovd	%xmm0, %eax
	addl	%eax, %eax
	sete	%al
	retq
	.size	is_zero, .-is_zero
