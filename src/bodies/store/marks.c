// Searching and editing a sorted list of marks.
#include "bodies/store/marks.h"

#include <string.h>

// Returns the index at which a slot's mark is, or would be inserted.
static uint32_t lower_bound(const mark_list *list, uint32_t slot)
{
    uint32_t first = 0, end = list->count;
    while (first < end) {
        const uint32_t middle = first + (end - first) / 2;
        if (list->at[middle].slot < slot)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

mark *sl_mark_find(const mark_list *list, uint32_t slot)
{
    const uint32_t index = lower_bound(list, slot);
    return index < list->count && list->at[index].slot == slot ? &list->at[index] : NULL;
}

void sl_mark_add(mark_list *list, uint32_t slot)
{
    if (sl_mark_find(list, slot))
        return;
    const uint32_t index = lower_bound(list, slot);
    memmove(&list->at[index + 1], &list->at[index], (list->count++ - index) * sizeof(mark));
    list->at[index] = (mark){.slot = slot};
}

void sl_mark_remove(mark_list *list, uint32_t slot)
{
    mark *found = sl_mark_find(list, slot);
    if (found)
        memmove(found, found + 1, (size_t)(&list->at[--list->count] - found) * sizeof(mark));
}
