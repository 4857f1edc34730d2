# Runs a job as a Linux program on x86-64. The job is mapped, and a fault is a signal whose handler never returns.

.set SYS_MMAP, 9
.set SYS_RT_SIGACTION, 13
.set SYS_EXIT, 60
.set SYS_SIGALTSTACK, 131
.set READ_AND_WRITE, 3
.set SHARED_AND_FIXED, 0x11
.set SIGILL, 4
.set SIGBUS, 7
.set SIGFPE, 8
.set SIGSEGV, 11
.set HANDLER_FLAGS, 0x4c000000  # SA_NODEFER, SA_ONSTACK and SA_RESTORER.

.macro system_call number
    mov $\number, %eax
    syscall
    test %rax, %rax
    js exit
.endm

start:
    mov $OWN_STACK, %esp
    mov $JOB, %edi
    mov $LARGEST_JOB, %esi
    mov $READ_AND_WRITE, %edx
    mov $SHARED_AND_FIXED, %r10d
    mov $JOB_DESCRIPTOR, %r8d
    xor %r9d, %r9d
    system_call SYS_MMAP

    push $FAULT_AREA_SIZE
    push $0
    push $FAULT_AREA
    mov %rsp, %rdi
    xor %esi, %esi
    system_call SYS_SIGALTSTACK

    lea on_signal(%rip), %rax
    push $0                     # The signals to block.
    push %rax                   # The restorer, which is never used.
    push $HANDLER_FLAGS
    push %rax
    mov %rsp, %rsi
    xor %edx, %edx
    mov $8, %r10d
    .irp signal, SIGILL, SIGBUS, SIGFPE, SIGSEGV
        mov $\signal, %edi
        system_call SYS_RT_SIGACTION
    .endr

    call fill_with_patterns
    movl $1, JOB + JOB_STARTED
    mov $JOB, %ebx
    add JOB + JOB_FIRST_RECORD, %ebx
    jmp 1f

record_done:
    mov RECORD, %rbx
    add RECORD_SIZE(%rbx), %ebx
1:  mov %rbx, RECORD
    cmpl $0, RECORD_SIZE(%rbx)
    jne run_record
exit:
    xor %edi, %edi
    mov $SYS_EXIT, %eax
    syscall

on_signal:
    mov $OUTCOME_FAULTED, %eax
    cmp $SIGILL, %edi
    jne end_trial
    mov $OUTCOME_ILLEGAL, %eax
    jmp end_trial
