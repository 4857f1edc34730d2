// All the library that a program of `mutate --whole` has, for Linux on each target. It is never mutated.
// The benchmark of Csmith's programs uses it on Hexagon.
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

int main(int count, char **arguments);
long system_call(long first, const void *second, long third, long number);

// `clobber` spoils the flags, the stack below its caller, and the caller-saved registers that hold no result.
#if defined(__x86_64__)
enum {
    WRITE = 1,
    EXIT = 60
};
__asm__(".globl start, clobber\n"
        "start: callq run\n"
        "system_call: movq %rcx, %rax; syscall; retq\n"
        "clobber: movabsq $0x5a5a5a5a5a5a5a5a, %rcx\n"
        ".irp name, rsi,rdi,r8,r9,r10,r11; movq %rcx, %\\name; .endr\n"
        ".irp n, 2,3,4,5,6,7,8,9,10,11,12,13,14,15; movq %rcx, %xmm\\n; .endr\n"
        ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; movq %rcx, -8*\\n(%rsp); .endr\n"
        "addq %rcx, %rsi; retq\n");
#elif defined(__arm__)
enum {
    WRITE = 4,
    EXIT = 1
};
__asm__(".globl start, clobber\n"
        ".type clobber, %function\n"
        "start: bl run\n"
        "system_call: push {r7, lr}; mov r7, r3; svc #0; pop {r7, pc}\n"
        "clobber: movw r2, #0x5a5a; movt r2, #0x5a5a; adds r3, r2, r2; mov r12, r2\n"
        ".irp n, 2,3,8,9,10,11,12,13,14,15; vdup.32 q\\n, r2; .endr\n"
        "vstmdb sp!, {d16-d31}; add sp, sp, #128; bx lr\n");
#else
enum {
    WRITE = 64,
    EXIT = 93
};
__asm__(".globl start, clobber\n"
        "start: call run\n"
        "system_call: r6 = r3\n trap0(#1)\n jumpr r31\n"
        "clobber: r2 = ##0x5a5a5a5a\n p3:0 = r2\n lc0 = r2\n lc1 = r2\n"
        ".irp n, 3,4,5,6,7,8,9,10,11,12,13,14,15,28\n r\\n = r2\n memw(r29 + #-4 * \\n) = r2\n .endr\n"
        "jumpr r31\n");
#endif

static char output[1 << 16];
static size_t printed;

void run(void) {
    int status = main(0, NULL);
    system_call(1, output, (long)printed, WRITE);
    system_call(status, NULL, 0, EXIT);
}

int putchar(int character) {
    output[printed++ % sizeof output] = (char)character;
    return character;
}

void *malloc(size_t size) {
    static _Alignas(16) char heap[1 << 24];
    static size_t used;
    if (size > sizeof heap - used)
        return NULL;
    char *block = heap + used;
    used += (size + 15) / 16 * 16;
    return block;
}

void free(void *block) {
    (void)block;
}

void *memset(void *to, int byte, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = (char)byte;
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++) {
        size_t at = (uintptr_t)to < (uintptr_t)from ? i : size - 1 - i;
        ((char *)to)[at] = ((const char *)from)[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t size) {
    return memmove(to, from, size);
}

static uint64_t divide(uint64_t dividend, uint64_t divisor) {
    uint64_t quotient = 0;
    for (int bit = 63; bit >= 0; bit--) {
        if (dividend >> bit >= divisor) {
            dividend -= divisor << bit;
            quotient |= 1ULL << bit;
        }
    }
    return quotient;
}

static uint64_t divide_signed(int64_t dividend, int64_t divisor) {
    uint64_t quotient = divide(dividend < 0 ? -(uint64_t)dividend : (uint64_t)dividend,
                               divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor);
    return (dividend < 0) != (divisor < 0) ? -quotient : quotient;
}

uint32_t __aeabi_uidiv(uint32_t dividend, uint32_t divisor) {
    return (uint32_t)divide(dividend, divisor);
}

// The remainder is the upper half.
uint64_t __aeabi_uidivmod(uint32_t dividend, uint32_t divisor) {
    uint64_t quotient = divide(dividend, divisor);
    return (dividend - quotient * divisor) << 32 | quotient;
}

#define HEXAGON_DIVISION(type, quotient, remainder, by)                                                                \
    type __hexagon_##quotient(type dividend, type divisor) {                                                           \
        return (type)by(dividend, divisor);                                                                            \
    }                                                                                                                  \
    type __hexagon_##remainder(type dividend, type divisor) {                                                          \
        return (type)((uint64_t)dividend - by(dividend, divisor) * (uint64_t)divisor);                                 \
    }

HEXAGON_DIVISION(uint32_t, udivsi3, umodsi3, divide)
HEXAGON_DIVISION(uint64_t, udivdi3, umoddi3, divide)
HEXAGON_DIVISION(int32_t, divsi3, modsi3, divide_signed)
HEXAGON_DIVISION(int64_t, divdi3, moddi3, divide_signed)

void *__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes(void *to, const void *from, size_t size) {
    return memmove(to, from, size);
}

size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int strcmp(const char *left, const char *right) {
    while (*left && *left == *right)
        left++, right++;
    return (unsigned char)*left - (unsigned char)*right;
}

// It knows only the %X that Csmith's programs print their checksum with.
int printf(const char *format, ...) {
    size_t before = printed;
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (format[0] != '%' || format[1] != 'X') {
            putchar(*format);
            continue;
        }
        unsigned number = va_arg(arguments, unsigned);
        for (int shift = 28; shift >= 0; shift -= 4)
            putchar("0123456789ABCDEF"[number >> shift & 15]);
        format++;
    }
    va_end(arguments);
    return (int)(printed - before);
}
