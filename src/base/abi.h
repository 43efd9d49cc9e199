// Copying structs and records across the API. A caller built against an older header has shorter structs, so
// these functions copy only the part that both sides know.
#pragma once

#include "base/min_sizes.h"

#include <silt/core.h>

#include <string.h>

// Copies a struct that starts with its size over `defaults`.
silt_status sl_struct_in(const char *name, void *defaults, size_t known_size, const void *given);
// Copies such a struct to the caller, and sets its size.
void sl_struct_out(void *out, size_t size, const void *known, size_t known_size);
// Copies a record that has no size field to element `index` of the caller's array.
static inline void sl_record_out(void *array, size_t stride, size_t index, const void *known,
                                 size_t known_size)
{
    // The usual case has a constant size, and so needs no call.
    if (stride >= known_size)
        memcpy((char *)array + index * stride, known, known_size);
    else
        memcpy((char *)array + index * stride, known, stride);
}

// Checks an array for `count` records to be written to.
silt_status sl_check_buffer(const void *array, size_t stride, uint32_t capacity, uint32_t count);

// Copies `count` records to the caller's array if they fit, and tells the caller how many there are.
silt_status sl_records_out(void *array, size_t stride, uint32_t capacity, uint32_t *given, const void *known,
                           size_t known_size, uint32_t count);

// Checks an array of `count` records that is to be read. `min_size` is the record's constant in min_sizes.h.
silt_status sl_check_records(const char *name, const void *records, size_t stride, size_t min_size,
                             uint32_t count);

// Copies record `index` of the caller's array over `defaults`. Fields beyond the stride keep their defaults,
// and bytes beyond `known_size` are ignored.
static inline void sl_record_in(void *defaults, size_t known_size, const void *records, size_t stride,
                                size_t index)
{
    const char *record = (const char *)records + index * stride;
    // The usual case copies a constant size, which needs no call.
    if (stride >= known_size)
        memcpy(defaults, record, known_size);
    else
        memcpy(defaults, record, stride);
}
