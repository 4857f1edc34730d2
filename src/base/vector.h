// Growable arrays in an arena. A zeroed vector is empty. Growing moves the items.
#pragma once

#include "base/arena.h"

#include <string.h>

#define VECTOR(Type)                                                                                                   \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count;                                                                                                  \
        size_t capacity;                                                                                               \
    }

typedef VECTOR(const char *) StringList;

// Returns `items`, or a larger copy when there is no room for one more.
static inline void *vector_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
    if (items && count < *capacity)
        return items;
    *capacity = count ? count * 2 : 4;
    void *larger = arena_allocate(arena, *capacity * item_size);
    return items ? memcpy(larger, items, count * item_size) : larger;
}

// The item is evaluated before the vector is touched, so computing it may push too.
#define VECTOR_PUSH(arena, vector, ...)                                                                                \
    do {                                                                                                               \
        __typeof__(*(vector)->items) pushed_item = (__VA_ARGS__);                                                      \
        (vector)->items =                                                                                              \
            vector_reserve(arena, (vector)->items, (vector)->count, &(vector)->capacity, sizeof pushed_item);          \
        (vector)->items[(vector)->count++] = pushed_item;                                                              \
    } while (0)

#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

// Declares `item` as a pointer to each item in turn. The vector is evaluated once, and the loop must not push to it.
#define VECTOR_EACH(item, vector)                                                                                      \
    for (const __typeof__(*(vector)) *item##_owner = (vector); item##_owner; item##_owner = NULL)                      \
        for (__typeof__(item##_owner->items[0]) *item = item##_owner->items;                                           \
             item && item < item##_owner->items + item##_owner->count; item++)
