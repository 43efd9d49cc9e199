// Hashing, filling and checking records by their layouts.
#include "base/layout.h"

#include "base/check.h"
#include "base/digest.h"
#include "base/error.h"
#include "base/random.h"

#include <string.h>

#include <float.h>

const field sl_byte_fields[1] = {{.name = "byte", .size = 1, .type = TYPE_U8}};

uint64_t sl_hash_fields(uint64_t seed, const layout *layout, const void *record)
{
    const field *end = layout->fields + layout->field_count;
    for (const field *first = layout->fields, *next; first < end; first = next) {
        next = first + 1;
        if (!first->name)
            continue;
        // Fields that touch are hashed in one go.
        uint32_t size = first->size;
        for (; next < end && next->name && next->offset == first->offset + size; next++)
            size += next->size;
        seed = sl_digest(seed, (const uint8_t *)record + first->offset, size);
    }
    return seed;
}

static bool has_only_state(const layout *layout)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < layout->field_count; i++)
        size += layout->fields[i].name ? layout->fields[i].size : 0;
    return size == layout->record_size;
}

// Sets the bytes of `mask` that are state to all ones, and the others to zero, for `size` bytes of records.
static void make_mask(const layout *layout, uint8_t *mask, size_t size)
{
    memset(mask, 0, layout->record_size);
    for (uint32_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].name)
            memset(mask + layout->fields[i].offset, UINT8_MAX, layout->fields[i].size);
    for (size_t done = layout->record_size; done < size; done *= 2)
        memcpy(mask + done, mask, done < size - done ? done : size - done);
}

uint64_t sl_hash_records(uint64_t seed, const layout *layout, const void *records, uint32_t count)
{
    if (count == 0)
        return hash_join(seed, 0);
    if (has_only_state(layout))
        return sl_digest(seed, records, (size_t)count * layout->record_size);

    uint8_t mask[MAX_RECORD_SIZE], masked[MAX_RECORD_SIZE];
    const uint32_t batch = min_u(count, MAX_RECORD_SIZE / layout->record_size);
    make_mask(layout, mask, (size_t)batch * layout->record_size);
    for (uint32_t first = 0; first < count; first += batch) {
        const uint8_t *bytes = (const uint8_t *)records + (size_t)first * layout->record_size;
        const size_t size = (size_t)min_u(batch, count - first) * layout->record_size;
        for (size_t i = 0; i < size; i++)
            masked[i] = bytes[i] & mask[i]; // NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult)
        seed = sl_digest(seed, masked, size);
    }
    return seed;
}

// A number of any type. The machine is little-endian, so a narrow integer is the first bytes of a wide one.
typedef union number {
    uint64_t u64;
    int64_t i64;
    int32_t i32;
    float f32;
} number;

static number number_from(field_type type, double value)
{
    switch (type) {
    case TYPE_F32:
        return (number){.f32 = (float)value};
    case TYPE_I32:
    case TYPE_I64:
        return (number){.i64 = (int64_t)value};
    default:
        return (number){.u64 = (uint64_t)value};
    }
}

static double value_at(field_type type, const uint8_t *bytes)
{
    number stored = {0};
    memcpy(&stored, bytes, type_size(type));
    switch (type) {
    case TYPE_F32:
        return stored.f32;
    case TYPE_I32:
        return stored.i32;
    case TYPE_I64:
        return (double)stored.i64;
    default:
        return (double)stored.u64;
    }
}

void sl_fill_with_fallbacks(const layout *layout, void *records, uint32_t count)
{
    uint8_t *first = records;
    if (count == 0)
        return;
    memset(first, 0, layout->record_size);
    for (const field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        if (!field->name)
            continue;
        const number fallback = number_from(field->type, field->fallback);
        for (uint32_t at = 0; at < field->size; at += type_size(field->type))
            memcpy(first + field->offset + at, &fallback, type_size(field->type));
    }
    for (size_t i = 1; i < count; i++)
        memcpy(first + i * layout->record_size, first, layout->record_size);
}

static silt_status check_field(const field *field, const uint8_t *records, size_t stride, uint32_t count)
{
    const bool has_range = field->min != 0 || field->max != 0;
    if (!field->name || (!has_range && field->type != TYPE_F32))
        return SILT_OK;
    const double min = has_range ? field->min : -FLT_MAX, max = has_range ? field->max : FLT_MAX;
    for (size_t i = 0; i < count; i++)
        for (uint32_t at = field->offset; at < field->offset + field->size; at += type_size(field->type))
            TRY(sl_check_range(field->name, value_at(field->type, records + i * stride + at), min, max));
    return SILT_OK;
}

silt_status sl_check_field_ranges(const layout *layout, const void *records, uint32_t count)
{
    for (uint32_t i = 0; i < layout->field_count; i++)
        TRY(check_field(&layout->fields[i], records, layout->record_size, count));
    return SILT_OK;
}
