	.globl _start, write_and_exit
_start:
	call run
write_and_exit:
	movl %esi, %edx
	movq %rdi, %rsi
	movl $1, %edi
	movl $1, %eax
	syscall
	xorl %edi, %edi
	movl $60, %eax
	syscall
