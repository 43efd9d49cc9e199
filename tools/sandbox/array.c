// Grows arrays by half at a time.
#include "array.h"

#include <stdlib.h>
#include <string.h>

void *array_reserve(void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (items && count <= *capacity)
        return items;
    const size_t wanted = count + count / 2 + 1;
    void *grown = realloc(items, wanted * item_size);
    if (grown)
        *capacity = wanted;
    return grown;
}

bool array_grow_to_retry(void *items_pointer, uint32_t *count, uint32_t *capacity, size_t item_size,
                         silt_status status)
{
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    size_t new_capacity = *capacity;
    items = status == SILT_ERROR_BUFFER ? array_reserve(items, &new_capacity, *count, item_size) : NULL;
    if (items) {
        memcpy(items_pointer, &items, sizeof items);
        *capacity = (uint32_t)new_capacity;
    } else if (status != SILT_OK) {
        *count = 0;
    }
    return items != NULL;
}
