// Reading results. A report that was read from a file may lack any field, so a missing one reads as "" or 0.
#pragma once

#include "base/text.h"

#include <jansson.h>

// Declares `item` as each item of the array in turn. The array is evaluated at each step.
#define JSON_EACH(item, array)                                                                                         \
    for (size_t item##_index = 0, item##_more = 1; item##_more && item##_index < json_array_size(array);               \
         item##_index++)                                                                                               \
        for (json_t *item = (item##_more = 0, json_array_get(array, item##_index)); item; item = NULL, item##_more = 1)

static inline const char *string_of(const json_t *value) {
    return json_is_string(value) ? json_string_value(value) : "";
}

static inline const char *string_at(const json_t *object, const char *key) {
    return string_of(json_object_get(object, key));
}

static inline const char *string_item(const json_t *array, size_t index) {
    return string_of(json_array_get(array, index));
}

static inline int number_at(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}

static inline bool is_true_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static inline bool has_string(const json_t *object, const char *key, const char *value) {
    return text_equal(string_at(object, key), value);
}
