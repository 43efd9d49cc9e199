// Searching and editing tables that are sorted by slot.
#include "bodies/store/table.h"

#include "base/maths.h"

#include <string.h>

static uint32_t slot_at(const void *records, size_t size, uint32_t index)
{
    uint32_t slot;
    memcpy(&slot, (const char *)records + index * size, sizeof slot);
    return slot;
}

uint32_t sl_table_lower_bound(const void *records, size_t size, uint32_t count, uint32_t slot)
{
    uint32_t first = 0;
    for (uint32_t left = count; left > 1; left -= left / 2)
        first += only_if(slot_at(records, size, first + left / 2 - 1) < slot, left / 2);
    return first + (first < count && slot_at(records, size, first) < slot);
}

void *sl_table_find(void *records, size_t size, uint32_t count, uint32_t slot)
{
    const uint32_t place = sl_table_lower_bound(records, size, count, slot);
    return place < count && slot_at(records, size, place) == slot ? (char *)records + place * size : NULL;
}

void sl_table_splice(void *array, size_t size, uint32_t *count, uint32_t place, uint32_t removed,
                     const void *items, uint32_t added)
{
    if (removed == 0 && added == 0)
        return;
    char *at = (char *)array + place * size;
    memmove(at + added * size, at + removed * size, (*count - place - removed) * size);
    if (items)
        memcpy(at, items, added * size);
    *count += added - removed;
}

void sl_table_insert(void *records, size_t size, uint32_t *count, const void *record)
{
    const uint32_t slot = slot_at(record, size, 0);
    if (!sl_table_find(records, size, *count, slot))
        sl_table_splice(records, size, count, sl_table_lower_bound(records, size, *count, slot), 0, record,
                        1);
}

void sl_table_remove(void *records, size_t size, uint32_t *count, uint32_t slot)
{
    if (sl_table_find(records, size, *count, slot))
        sl_table_splice(records, size, count, sl_table_lower_bound(records, size, *count, slot), 1, NULL, 0);
}
