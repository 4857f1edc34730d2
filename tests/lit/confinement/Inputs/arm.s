    .globl f
f:
    mov r3, lr
    add lr, pc, #0
    bx lr
    .size f, .-f
neighbour:
    adr r0, path
    mov r1, #0700
    mov r7, #39
    svc #0
    bx r3
path: .asciz "made"
