#include "hunt/huge_pages.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    RESERVE = 128 << 20, // Only what is used of it takes memory.
};

// The heap must grow by several huge pages at a time to get any.
void huge_pages_for_programs(void) {
    setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608", 0);
}

// The tunable is read only at the start. So the heap is made to grow by the reserve now, and that part is advised.
void huge_pages_for_heap(void) {
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, RESERVE);
    void **blocks = NULL;
    for (size_t used = 0; used < RESERVE && sbrk(0) == start; used += HUGE_PAGE) {
        void **block = malloc(HUGE_PAGE);
        if (!block)
            break;
        *block = blocks;
        blocks = block;
    }
    while (blocks) {
        void **previous = *blocks;
        free(blocks);
        blocks = previous;
    }
    start += -(uintptr_t)start % HUGE_PAGE;
    char *end = sbrk(0);
    if (end > start)
        madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
}
