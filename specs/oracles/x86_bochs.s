# Runs a job on a bare PC, as its ROM. The job is the first disk, whose records are read, run and written back in turn.

.set RECORD_SECTOR, VARIABLES + 64
.set BUFFER, JOB + JOB_HEADER_SIZE
.set INTERRUPT_TABLE, FAULT_AREA
.set EXCEPTION_COUNT, 32
.set INVALID_OPCODE, 6

.set CODE_32, 8
.set DATA, 16
.set CODE_64, 24

.set ATA_DATA, 0x1f0
.set ATA_COUNT, 0x1f2           # Then the three bytes of the sector's number.
.set ATA_DEVICE, 0x1f6
.set ATA_COMMAND, 0x1f7         # And the status.
.set ATA_BY_NUMBER, 0x40
.set ATA_READ, 0x24             # These two take counts of 16 bits.
.set ATA_WRITE, 0x34
.set ATA_BUSY, 0x80
.set SHUTDOWN_PORT, 0x8900

start:
    mov $OWN_STACK, %esp
    xor %ecx, %ecx
    xor %edx, %edx
    .if VECTOR_BYTES == 64
        mov $0xe7, %eax
    .else
        mov $0x07, %eax
    .endif
    xsetbv
    call catch_exceptions

    mov $JOB, %edi
    xor %ebx, %ebx
    mov $JOB_HEADER_SIZE / SECTOR_SIZE, %ebp
    call read_sectors
    call fill_with_patterns
    movl $1, JOB + JOB_STARTED
    mov $JOB, %esi
    xor %ebx, %ebx
    call write_sector
    movq $BUFFER, RECORD
    mov JOB + JOB_FIRST_RECORD, %ebx
    shr $9, %ebx

# %ebx is its first sector.
next_record:
    mov %ebx, RECORD_SECTOR
    mov $BUFFER, %edi
    mov $1, %ebp
    call read_sectors
    mov BUFFER + RECORD_SIZE, %ebp
    shr $9, %ebp
    jz shut_down
    dec %ebp
    call read_sectors
    jmp run_record

record_done:
    mov $BUFFER, %esi
    mov RECORD_SECTOR, %ebx
    mov BUFFER + RECORD_SIZE, %ebp
    shr $9, %ebp
    call write_sectors
    jmp next_record

shut_down:
    mov $SHUTDOWN_PORT, %dx
    lea shutdown_word(%rip), %rsi
    mov $8, %ecx
    rep outsb
    hlt
shutdown_word:
    .ascii "Shutdown"

# Gives the disk a command for %r8d sectors from number %ebx. Each register takes its high byte and then its low one.
.macro command code
    mov $ATA_DEVICE, %dx
    mov $ATA_BY_NUMBER, %al
    out %al, %dx
    mov %r8d, %eax
    shr $8, %eax
    call write_count_and_number
    mov %ebx, %eax
    shl $8, %eax
    mov %r8b, %al
    call write_count_and_number
    mov $ATA_COMMAND, %dx
    mov $\code, %al
    out %al, %dx
.endm

write_count_and_number:
    mov $ATA_COUNT, %dx
    .rept 4
        out %al, %dx
        shr $8, %eax
        inc %edx
    .endr
    ret

# Moves %ebp sectors from number %ebx on, and leaves %ebx and the address after them.
.macro transfer code, instruction
    jmp 3f
1:  mov $0x8000, %r8d
    cmp %r8d, %ebp
    cmovb %ebp, %r8d
    command \code
    add %r8d, %ebx
    sub %r8d, %ebp
2:  mov $ATA_COMMAND, %dx
    in %dx, %al
    test $ATA_BUSY, %al
    jnz 2b
    mov $ATA_DATA, %dx
    mov $SECTOR_SIZE / 4, %ecx
    rep \instruction
    dec %r8d
    jnz 2b
3:  test %ebp, %ebp
    jnz 1b
    ret
.endm

read_sectors:
    transfer ATA_READ, insl
write_sector:
    mov $1, %ebp
write_sectors:
    transfer ATA_WRITE, outsl

catch_exceptions:
    xor %ecx, %ecx
    mov $INTERRUPT_TABLE, %edi
1:  lea on_fault(%rip), %rax
    cmp $INVALID_OPCODE, %ecx
    jne 2f
    lea on_invalid_opcode(%rip), %rax
2:  mov %ax, (%rdi)
    movw $CODE_64, 2(%rdi)
    movw $0x8e00, 4(%rdi)       # An interrupt gate that is present.
    shr $16, %eax
    mov %ax, 6(%rdi)
    movq $0, 8(%rdi)
    add $16, %edi
    inc %ecx
    cmp $EXCEPTION_COUNT, %ecx
    jb 1b
    lidt interrupt_table_pointer(%rip)
    ret
interrupt_table_pointer:
    .word EXCEPTION_COUNT * 16 - 1
    .quad INTERRUPT_TABLE

on_fault:
    mov $OUTCOME_FAULTED, %eax
    jmp end_trial
on_invalid_opcode:
    mov $OUTCOME_ILLEGAL, %eax
    jmp end_trial

# The way from reset to long mode. It lies in the ROM's last 64 KiB, which end at 4 GiB.

.set BOOT, 0xffff0000
.set LARGE_PAGE_SIZE, 0x200000
.set WRITABLE, 0x03
.set LARGE_WRITABLE, 0x83
.set LARGE_READ_ONLY, 0x81

# Physical addresses that are not mapped, except for the last.
.set TOP_TABLE, 0x1000
.set GIGABYTE_TABLE, 0x2000
.set LOW_DIRECTORY, 0x3000
.set HIGH_DIRECTORY, 0x4000
.set PAGE_TABLE, 0x5000
.set PAGE_FRAME, 0x10000

    .p2align 16, 0
    .code16
boot:
    cli
    lgdtl %cs:(descriptor_table_pointer - boot)
    mov $0x10033, %eax          # Protected mode, with caches, write protection and the floating-point unit.
    mov %eax, %cr0
    ljmpl $CODE_32, $BOOT + (protected_mode - boot)

    .code32
protected_mode:
    mov $DATA, %ax
    mov %ax, %ds
    mov %ax, %es
    mov %ax, %ss
    movl $GIGABYTE_TABLE + WRITABLE, TOP_TABLE
    movl $LOW_DIRECTORY + WRITABLE, GIGABYTE_TABLE
    movl $HIGH_DIRECTORY + WRITABLE, GIGABYTE_TABLE + 3 * 8
    movl $0xffe00000 + LARGE_READ_ONLY, HIGH_DIRECTORY + 511 * 8
    movl $WORKSPACE + LARGE_WRITABLE, LOW_DIRECTORY + WORKSPACE / LARGE_PAGE_SIZE * 8
    movl $PAGE_TABLE + WRITABLE, LOW_DIRECTORY + PAGE / LARGE_PAGE_SIZE * 8
    movl $PAGE_FRAME + WRITABLE, PAGE_TABLE + PAGE % LARGE_PAGE_SIZE / PAGE_BYTES * 8
    mov $JOB + LARGE_WRITABLE, %eax
    mov $LOW_DIRECTORY + JOB / LARGE_PAGE_SIZE * 8, %edi
1:  mov %eax, (%edi)
    add $8, %edi
    add $LARGE_PAGE_SIZE, %eax
    cmp $JOB + LARGEST_JOB, %eax
    jb 1b

    mov $TOP_TABLE, %eax
    mov %eax, %cr3
    mov $0x40620, %eax          # PAE, OSFXSR, OSXMMEXCPT and OSXSAVE.
    mov %eax, %cr4
    mov $0xc0000080, %ecx       # Long mode, in EFER.
    rdmsr
    or $0x100, %eax
    wrmsr
    mov %cr0, %eax              # Paging.
    bts $31, %eax
    mov %eax, %cr0
    ljmp $CODE_64, $BOOT + (long_mode - boot)

    .code64
long_mode:
    jmp start

    .p2align 3
descriptor_table:
    .quad 0, 0x00cf9b000000ffff, 0x00cf93000000ffff, 0x00af9b000000ffff
descriptor_table_pointer:
    .word 4 * 8 - 1
    .long BOOT + (descriptor_table - boot)

    .org boot + 0xfff0
    .code16
    xor %ax, %ax
    jmp *%ax                    # To `boot`, at the start of the segment.
    .p2align 4, 0
