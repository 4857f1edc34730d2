	.globl _start, write_and_exit
	.type _start, %function
	.type write_and_exit, %function
_start:
	bl run
write_and_exit:
	mov r2, r1
	mov r1, r0
	mov r0, #1
	mov r7, #4
	svc #0
	mov r0, #0
	mov r7, #1
	svc #0
