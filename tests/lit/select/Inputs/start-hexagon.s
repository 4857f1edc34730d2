	.globl _start, write_and_exit
_start:
	call run
write_and_exit:
	{ r2 = r1; r1 = r0; r0 = #1; r6 = #64 }
	trap0(#1)
	{ r0 = #0; r6 = #93 }
	trap0(#1)
