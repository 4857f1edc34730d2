# Each piece is stored before the next is loaded, which only blocks that cannot overlap allow.
	.irp	name, copy, move
	.globl	\name
	.type	\name,@function
\name:
	movq	(%rsi), %rax
	movq	%rax, (%rdi)
	movl	8(%rsi), %eax
	movl	%eax, 8(%rdi)
	retq
	.size	\name, .-\name
	.endr
