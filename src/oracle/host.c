// The processor that we run on, if it is an x86-64.
#include "oracle/executable.h"

#include <elf.h>

#ifdef __x86_64__
#include <cpuid.h>

typedef enum {
    BASIC_ECX,
    BASIC_EDX,
    STRUCTURED_EBX,
    STRUCTURED_ECX,
    STRUCTURED_EDX,
    STRUCTURED_1_EAX,
    EXTENDED_ECX,
    EXTENDED_EDX,
    ENABLED_STATE, // XCR0: the registers that the system saves.
    WORD_COUNT,
} Word;

enum {
    YMM_STATE = 0x06,
    ZMM_STATE = 0xe6,
};

// A feature is asked for along with all that it implies, so only `avx` and `avx512f` need to look at the system.
static const struct {
    const char *name;
    Word word;
    unsigned bits;
} REQUIREMENTS[] = {
    {"64bit", EXTENDED_EDX, bit_LM},
    {"x87", BASIC_EDX, 1},
    {"mmx", BASIC_EDX, bit_MMX},
    {"cmov", BASIC_EDX, bit_CMOV},
    {"cx8", BASIC_EDX, bit_CMPXCHG8B},
    {"cx16", BASIC_ECX, bit_CMPXCHG16B},
    {"fxsr", BASIC_EDX, bit_FXSAVE},
    {"sahf", EXTENDED_ECX, bit_LAHF_LM},
    {"popcnt", BASIC_ECX, bit_POPCNT},
    {"crc32", BASIC_ECX, bit_SSE4_2},
    {"lzcnt", EXTENDED_ECX, bit_LZCNT},
    {"movbe", BASIC_ECX, bit_MOVBE},
    {"bmi", STRUCTURED_EBX, bit_BMI},
    {"bmi2", STRUCTURED_EBX, bit_BMI2},
    {"tbm", EXTENDED_ECX, bit_TBM},
    {"adx", STRUCTURED_EBX, bit_ADX},
    {"sse", BASIC_EDX, bit_SSE},
    {"sse2", BASIC_EDX, bit_SSE2},
    {"sse3", BASIC_ECX, bit_SSE3},
    {"ssse3", BASIC_ECX, bit_SSSE3},
    {"sse4.1", BASIC_ECX, bit_SSE4_1},
    {"sse4.2", BASIC_ECX, bit_SSE4_2},
    {"sse4a", EXTENDED_ECX, bit_SSE4a},
    {"aes", BASIC_ECX, bit_AES},
    {"pclmul", BASIC_ECX, bit_PCLMUL},
    {"sha", STRUCTURED_EBX, bit_SHA},
    {"gfni", STRUCTURED_ECX, bit_GFNI},
    {"avx", BASIC_ECX, bit_AVX},
    {"avx", ENABLED_STATE, YMM_STATE},
    {"avx2", STRUCTURED_EBX, bit_AVX2},
    {"f16c", BASIC_ECX, bit_F16C},
    {"fma", BASIC_ECX, bit_FMA},
    {"fma4", EXTENDED_ECX, bit_FMA4},
    {"xop", EXTENDED_ECX, bit_XOP},
    {"vaes", STRUCTURED_ECX, bit_VAES},
    {"vpclmulqdq", STRUCTURED_ECX, bit_VPCLMULQDQ},
    {"avxvnni", STRUCTURED_1_EAX, 1U << 4},
    {"avxifma", STRUCTURED_1_EAX, 1U << 23},
    {"evex512", STRUCTURED_EBX, bit_AVX512F},
    {"avx512f", STRUCTURED_EBX, bit_AVX512F | bit_AVX512BW}, // The harness moves masks of 64 bits.
    {"avx512f", ENABLED_STATE, ZMM_STATE},
    {"avx512vl", STRUCTURED_EBX, bit_AVX512VL},
    {"avx512bw", STRUCTURED_EBX, bit_AVX512BW},
    {"avx512dq", STRUCTURED_EBX, bit_AVX512DQ},
    {"avx512cd", STRUCTURED_EBX, bit_AVX512CD},
    {"avx512ifma", STRUCTURED_EBX, bit_AVX512IFMA},
    {"avx512vnni", STRUCTURED_ECX, bit_AVX512VNNI},
    {"avx512vpopcntdq", STRUCTURED_ECX, bit_AVX512VPOPCNTDQ},
    {"avx512vp2intersect", STRUCTURED_EDX, 1U << 8},
    {"avx512vbmi", STRUCTURED_ECX, bit_AVX512VBMI},
    {"avx512vbmi2", STRUCTURED_ECX, bit_AVX512VBMI2},
    {"avx512bitalg", STRUCTURED_ECX, bit_AVX512BITALG},
    {"avx512bf16", STRUCTURED_1_EAX, 1U << 5},
    {"avx512fp16", STRUCTURED_EDX, 1U << 23},
};

// A virtual machine traps each cpuid, so they are asked once.
static const unsigned *identify(void) {
    static unsigned words[WORD_COUNT];
    if (words[BASIC_EDX])
        return words;
    unsigned unused = 0;
    unsigned last_subleaf = 0;
    __get_cpuid(1, &unused, &unused, &words[BASIC_ECX], &words[BASIC_EDX]);
    __get_cpuid_count(7, 0, &last_subleaf, &words[STRUCTURED_EBX], &words[STRUCTURED_ECX], &words[STRUCTURED_EDX]);
    if (last_subleaf >= 1)
        __get_cpuid_count(7, 1, &words[STRUCTURED_1_EAX], &unused, &unused, &unused);
    __get_cpuid(0x80000001, &unused, &unused, &words[EXTENDED_ECX], &words[EXTENDED_EDX]);
    if (words[BASIC_ECX] & bit_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(words[ENABLED_STATE]) : "c"(0) : "edx");
    return words;
}

static bool has(const char *feature) {
    bool is_known = !feature;
    for (size_t i = 0; feature && i < COUNT_OF(REQUIREMENTS); i++) {
        if (!text_equal(REQUIREMENTS[i].name, feature))
            continue;
        if (REQUIREMENTS[i].bits & ~identify()[REQUIREMENTS[i].word])
            return false;
        is_known = true;
    }
    return is_known;
}
#else
static bool has(const char *feature) {
    (void)feature;
    return false;
}
#endif

static unsigned vector_bytes(void) {
    if (has("avx512f"))
        return 64;
    return has("avx") ? 32 : 16;
}

static void prepare(Arena *arena, Code code, Command *command) {
    executable_add(arena, command, (ExecutableFormat){.is_64_bit = true, .machine = EM_X86_64}, code);
}

const Backend HOST_BACKEND = {
    .name = "host",
    .architecture = &X86_ARCHITECTURE,
    .sources = "x86.s x86_linux.s",
    .has = has,
    .vector_bytes = vector_bytes,
    .cell_width = x86_cell_width,
    .prepare = prepare,
};
